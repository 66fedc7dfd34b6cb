package workload

import (
	"fmt"
	"slices"
	"strings"
)

const severalGPUs = "one GPU"

// unmodelled is what a workload has only one of, with the keys and ops that ask for more, in the singular.
var unmodelled = map[string][]string{
	"one host thread": {"thread", "host-thread", "cpu-thread", "num-thread", "n-thread", "worker",
		"num-worker", "spawn-thread", "per-thread-default-stream"},
	severalGPUs: {"gpu", "device", "device-id", "num-gpu", "n-gpu", "ngpu", "multi-gpu", "gpu-id",
		"num-device", "set-device", "peer", "peer-copy", "nccl",
		"from-device", "to-device", "src-device", "dst-device", "p2p", "nvlink",
		"allreduce", "all-reduce", "allgather", "all-gather", "reduce-scatter", "all-to-all", "broadcast"},
	"one process": {"process", "processe", "num-processe", "second-process", "fork", "rank", "world-size",
		"nproc", "mps", "ipc"},
}

// notModelled is the error for a key or an op that asks for what no workload can express, and nil for any other.
func notModelled(word string) error {
	word = fold(word)
	for feature, words := range unmodelled {
		if slices.Contains(words, word) || slices.Contains(words, strings.TrimSuffix(word, "s")) {
			return refuseFeature(feature)
		}
	}
	return nil
}

// explainKey is the error for an unknown key whose purpose is plain, and nil for any other.
func explainKey(key string) error {
	if slices.Contains([]string{"priority", "priorities", "stream-priority", "high-priority"}, fold(key)) {
		return fmt.Errorf("a priority belongs to a stream: list that in %s, above the first [[step]]",
			FieldHighPriorityStreams)
	}
	return notModelled(key)
}

func refuseFeature(only string) error {
	return fmt.Errorf("not modelled: a workload has %s; record the real program with `syncscope record -- COMMAND`", only)
}
