package app

import (
	"fyne.io/fyne/v2"

	"syncscope/gpu/analysis"
	"syncscope/gpu/units"
	"syncscope/widgets"
)

// boundsSaving is false where the remedy is to do less work: such a finding's zero is no bound.
func boundsSaving(finding analysis.Finding) bool {
	return finding.Saving > 0 || (finding.Part == analysis.Wait && !finding.OnGPU)
}

// newSaving stands on a trace's finding where a run's has its Try button.
func newSaving(finding analysis.Finding, b *analysis.Breakdown) fyne.CanvasObject {
	heading, amount, share := "Could save at most", units.Duration(finding.Saving), units.Percent(units.Ratio(finding.Saving, b.Wall))+" of the range"
	if finding.Saving == 0 {
		heading, amount, share = "Could save", "nothing", "end to end"
	}
	return widgets.Wide(128, widgets.Column(0,
		widgets.NewLabel(widgets.Caption, heading), widgets.NewLabel(widgets.Title, amount), widgets.NewLabel(widgets.Caption, share)))
}
