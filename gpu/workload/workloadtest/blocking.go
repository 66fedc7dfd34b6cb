package workloadtest

import "time"

// BlockingCase is a call made while a 10 ms kernel runs. The same cases are
// put to the simulator and to a real GPU.
type BlockingCase struct {
	Name, Settings string
	Steps          []string // the last is the call in question
	Blocks         bool
}

// Agrees reports whether the call's length and its wait both say what the case does.
func (c BlockingCase) Agrees(host, wait time.Duration) bool {
	return (host > 8*time.Millisecond) == c.Blocks && (wait > 5*time.Millisecond) == c.Blocks
}

// BlockingCases lists what blocks and what does not.
func BlockingCases() []BlockingCase {
	const (
		async    = `blocking = false, op = `
		kernel   = `op = "kernel", time = "10 ms"`
		onStream = kernel + `, stream = "s"`
		blocking = `blocking_streams = ["s"]`
		upload   = async + `"upload", size = "600 kB"`
		alloc    = `op = "alloc", buffer = "b", size = "1 MiB"`
		free     = `op = "free", buffer = "b"`
	)
	return []BlockingCase{
		{"async pinned upload", "", []string{kernel, async + `"upload", size = "64 MiB", memory = "pinned"`}, false},
		{"async pinned download", "", []string{kernel, async + `"download", size = "64 MiB", memory = "pinned"`}, false},
		{"device copy", "", []string{kernel, `op = "copy", size = "64 MiB"`}, false},
		{"device alloc", "", []string{kernel, alloc}, false},
		{"pinned alloc", "", []string{kernel, alloc + `, memory = "pinned"`}, false},
		{"async pageable download of 4 B", "", []string{kernel, async + `"download", size = 4`}, true},
		{"async pageable download of 4 MiB", "", []string{kernel, async + `"download", size = "4 MiB"`}, true},
		{"async pageable download on another stream", "", []string{onStream, async + `"download", size = "600 kB", stream = "t"`}, false},
		{"async pageable upload of 2 MiB", "", []string{kernel, async + `"upload", size = "2 MiB"`}, false},
		{"async pageable upload of 4 MiB", "", []string{kernel, async + `"upload", size = "4 MiB"`}, true},
		{"second 600 kB upload", "", []string{kernel, upload, upload}, false},
		{"third 600 kB upload", "", []string{kernel, upload, upload, upload}, true},
		{"third 600 kB upload, on another stream", "", []string{kernel, upload, upload, upload + `, stream = "t"`}, true},
		{"blocking upload of 4 B", "", []string{kernel, `op = "upload", size = 4`}, true},
		{"default-stream download beside a blocking stream", blocking, []string{onStream, `op = "download", size = 4`}, true},
		{"default-stream download beside a non-blocking stream", "", []string{onStream, `op = "download", size = 4`}, false},
		{"default-stream sync beside a blocking stream", blocking, []string{onStream, `op = "sync", stream = "default"`}, true},
		{"device free", "", []string{alloc, kernel, free}, true},
		{"pinned free", "", []string{alloc + `, memory = "pinned"`, kernel, free}, true},
		{"launch under launch blocking", "launch_blocking = true", []string{kernel}, true},
		{"graph under launch blocking", "launch_blocking = true\ngraph = true", []string{kernel}, true},
	}
}
