package filepicker

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"syncscope/widgets"
)

// row is an entry of the list. It takes its own clicks: to the list, a double
// click on a folder is one on the folder and one on something inside it.
type row struct {
	widget.BaseWidget
	icon      *widget.Icon
	name      *widgets.Text
	onClicked func(double bool)
}

func newRow() *row {
	r := &row{icon: widget.NewIcon(nil), name: widgets.NewLine(widgets.Body, "")}
	r.ExtendBaseWidget(r)
	return r
}

func (r *row) show(shown entry, onClicked func(double bool)) {
	icon := theme.FileIcon()
	if shown.folder {
		icon = theme.FolderIcon()
	}
	r.icon.SetResource(icon)
	r.name.SetText(shown.name)
	r.onClicked = onClicked
}

func (r *row) Tapped(*fyne.PointEvent)       { r.onClicked(false) }
func (r *row) DoubleTapped(*fyne.PointEvent) { r.onClicked(true) }

func (r *row) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(widgets.Row(8, 2, widgets.Gap(0, 26), r.icon, r.name))
}
