package recording

import "testing"

func TestWhoseAFileIs(t *testing.T) {
	n := (&Recording{Launch: Launch{Folder: "/home/me/project"}}).newNamer()
	n.learn("/src/pytorch/torch/_tensor.py")
	for _, each := range []struct {
		path, name string
		owner      owner
	}{
		{"/home/me/project/train.py", "train.py", user},
		{"./train.py", "train.py", user},
		{"/home/me/project/models/net.py", "models/net.py", user},
		{"/home/me/other/train.py", "other/train.py", user},
		{"/home/me/torch/fit.py", "fit.py", user},
		{"/home/me/cuda-samples/include/step.h", "step.h", user},
		{"/usr/lib/my-app/serve.py", "serve.py", user},
		{"<stdin>", "<stdin>", user},
		{"/home/me/project/.venv/lib/python3.12/site-packages/vllm/engine.py", "vllm/engine.py", installed},
		{"/usr/lib/python3/dist-packages/torch/optim/sgd.py", "torch/optim/sgd.py", framework},
		{"/src/pytorch/torch/optim/sgd.py", "torch/optim/sgd.py", framework},
		{"/usr/lib/python3.12/threading.py", "threading.py", framework},
		{"/tmp/torchinductor_me/ab/cabc.py", "cabc.py", framework},
		{"<frozen runpy>", "<frozen runpy>", framework},
		{"/usr/local/cuda/bin/../targets/x86_64-linux/include/cuda_runtime.h", "cuda_runtime.h", framework},
		{"/opt/cuda-12.4/include/thrust/copy.h", "copy.h", framework},
	} {
		if got := n.file(each.path); got.name != each.name || got.owner != each.owner {
			t.Errorf("%s: got %+v, want %q of owner %d", each.path, got, each.name, each.owner)
		}
	}
}
