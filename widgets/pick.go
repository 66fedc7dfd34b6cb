package widgets

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"syncscope/gpu/units"
)

// Option is an entry of a long list.
type Option struct{ Name, Note string }

// Pick asks for one of any number of options, and narrows them to the words typed. A Choice would build a menu
// item for each. Enter takes the first that is left.
func Pick(window fyne.Canvas, title string, options []Option, onPicked func(index int)) {
	const width, rowHeight, mostRows = 520, 33, 10
	var (
		modal   Modal
		matches []int
	)
	pick := func(row int) {
		if row < len(matches) {
			modal.Hide()
			onPicked(matches[row])
		}
	}
	list := widget.NewList(func() int { return len(matches) },
		func() fyne.CanvasObject { return Inset(5, 8, Row(12, 0, NewLine(Body, ""), NewLabel(Muted, ""))) },
		func(row int, item fyne.CanvasObject) {
			line := item.(*fyne.Container).Objects[0].(*fyne.Container)
			line.Objects[0].(*Text).SetText(options[matches[row]].Name)
			line.Objects[1].(*Text).SetText(options[matches[row]].Note)
			line.Refresh()
		})
	list.OnSelected = pick
	count := NewLabel(Muted, "")
	narrow := func(typed string) {
		matches = matching(options, typed)
		count.SetText(units.Count(len(matches)) + " of " + units.Count(len(options)))
		list.Refresh()
		list.ScrollToTop()
	}
	search := NewInput("Type to narrow the list", narrow)
	search.OnSubmitted = func(string) { pick(0) }
	narrow("")
	body := Column(8, Row(10, 1, NewLabel(Muted, "Find"), search, count),
		container.NewStack(Gap(0, float32(rowHeight*min(len(options), mostRows))), list))
	modal = ShowModal(window, title, width, body, NewButton("Cancel", func() { modal.Hide() }))
	window.Focus(search)
}

func matching(options []Option, typed string) (indexes []int) {
	words := strings.Fields(strings.ToLower(typed))
	for i, option := range options {
		name := strings.ToLower(option.Name)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) }) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
