package app

func (s *sitting) tracing() bool {
	return s.traces.rescoping.Busy() || s.traces.standIn.making.Busy() || s.traces.view.timeline.indexing.Busy() || s.workbench.view.timeline.indexing.Busy()
}
