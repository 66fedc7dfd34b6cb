package export

import "testing"

func TestPathsAreCutToTheFileName(t *testing.T) {
	for text, want := range map[string]string{
		"/home/alice/proj/train.py(12): step":       "train.py(12): step",
		"step in /home/alice/train.py took 3 GB/s":  "step in train.py took 3 GB/s",
		`torch.load("/data/alice/my runs/w.pt")`:    `torch.load("w.pt")`,
		`C:\Users\Alice Smith\code\train.py`:        "train.py",
		`open('C:\\Users\\alice\\a.txt')`:           "open('a.txt')",
		`C:/Program Files (x86)/alice/a.py`:         "a.py",
		`\\fileserver\alice\a.py`:                   "a.py",
		"~alice/x/a.py and ~/b.py":                  "a.py and b.py",
		"file:///home/alice/a.py":                   "a.py",
		"https://alice@build7.corp/x/a.py":          "a.py",
		"gpu7.corp_4242.1712345678.pt.trace.json":   "pt.trace.json",
		"cwd=/home/alice":                           "cwd=…",
		"cwd=/home/alice/":                          "cwd=…/",
		"in /home/alice at 3 GB/s":                  "in … at 3 GB/s",
		`C:\Users\alice`:                            "…",
		"/scratch/alice/2024":                       "2024",
		"/scratch/alice/run/":                       "run/",
		"/home/алиса/模型.py":                         "模型.py",
		"<module 'm' from '/opt/alice/m.py'>":       "<module 'm' from 'm.py'>",
		"</home/alice/m.py>":                        "<m.py>",
		"sim:/home/alice/card.toml":                 "card.toml",
		"on ssh:alice@gpu7:1, twice":                "on ssh, twice",
		"/home/alice/a.py calls /home/alice/b/c.py": "a.py calls c.py",
		`"/Users/Alice Smith" took 3 ms`:            `"…" took 3 ms`,
		`C:\Users\Alice Smith`:                      "…",
		`C:\Users\alice smith\a.py`:                 "a.py",
		"/nfs/home/alice.smith":                     "…",
		"/mnt/c/Users/alice":                        "…",
		"/scratch/alice and /tmp/alice":             "… and …",
		"/data/alice/a.py Took":                     "a.py Took",
		"/tmp/a.py":                                 "a.py",
		"“/srv/alice/a.py”":                         "“a.py”",
		"读取（/srv/alice/a.py":                        "读取（a.py",
		"读取/home/alice/a.py":                        "读取…/a.py",
		"nvcc -I/home/alice/include":                "nvcc -I…/include",
		"../../home/alice/a.py":                     "../..…/a.py",
		"scp alice@gpu7:~/a.pt gpu7:/srv/b.pt":      "scp a.pt b.pt",
		`init("tcp://gpu7.corp:29500")`:             `init("tcp")`,
		"post http://gpu7/predict":                  "post http",
	} {
		if got := publicText(text); got != want {
			t.Errorf("publicText(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOtherSlashesStay(t *testing.T) {
	for _, text := range []string{
		"55 GB/s", "x / 255", "x /255", "a // b", "n //2", "x /= n", "(a+b)/c/d", "f(x) /n", "</svg>", "</text></svg>",
		"<b>x</b>", "torch/nn/module.py(12): forward", "aten::item", "x@w", "H2D/D2H", "a[:,0]/b", `"\n"`,
		"// a comment\n/* another */\n", `printf("%s:\n\t", a)`, `print("a:\n")`,
	} {
		if got := publicText(text); got != text {
			t.Errorf("publicText(%q) = %q", text, got)
		}
	}
}
