package lesson

import (
	"compress/gzip"

	"syncscope/assets"
	"syncscope/gpu/result"
	"syncscope/gpu/workload"
)

// RecordingNames are the files in assets/recordings that hold a lesson's two
// runs, as compressed saved results.
func RecordingNames(id string) (main, fixed string) { return id + ".json.gz", id + ".fixed.json.gz" }

// Recorded returns the runs that were measured for a built-in lesson. A copy of
// that lesson keeps them for as long as it keeps both workloads.
func (l Lesson) Recorded() (runs Runs, found bool) {
	main, fixed := RecordingNames(l.ID)
	runs = Runs{recording(main, l.Workload), recording(fixed, l.Fix.Workload)}
	return runs, runs.Main != nil && runs.Fixed != nil
}

// recording is nil unless the file holds a run of this workload, under any name.
func recording(name string, of workload.Workload) *result.Result {
	file, err := assets.Recordings.Open("recordings/" + name)
	if err != nil {
		return nil
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil
	}
	r, err := result.Decode(unpacked)
	if err != nil {
		return nil
	}
	if r.Title, r.Workload.Name = of.Name, of.Name; !r.Workload.Equal(of) {
		return nil
	}
	return r
}
