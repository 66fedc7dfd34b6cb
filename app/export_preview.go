package app

import (
	"image"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"syncscope/app/export"
	"syncscope/widgets"
)

// exportable is a figure that Export offers.
type exportable struct {
	subject  export.Subject
	document func() export.Document // slow the first time, so not for the window's thread
}

func (e *exportable) title() string {
	return map[export.Subject]string{export.OfResult: "Bars and steps", export.OfTimeline: "Timeline",
		export.OfComparison: "Comparison", export.OfSweep: "Sweep", export.OfProfile: "Bandwidth"}[e.subject]
}

// exportables lists the result's two figures and that of the tab on show, which it picks.
func (v *resultView) exportables() (all []*exportable, onShow *exportable) {
	r := v.shown.Result
	all = []*exportable{
		{export.OfResult, sync.OnceValue(func() export.Document { return export.Result(r) })},
		{export.OfTimeline, sync.OnceValue(func() export.Document { return export.Timeline(r, nil) })},
	}
	subject, build := v.document()
	onShow = &exportable{subject, sync.OnceValue(build)}
	if at := slices.IndexFunc(all, func(e *exportable) bool { return e.subject == subject }); at >= 0 {
		all[at] = onShow
		return all, onShow
	}
	return append(all, onShow), onShow
}

// A forum's figure is previewed at its own size.
const previewWidth, previewHeight = 690, 500

// exportPreview shows a picture or a text in a frame of fixed size.
type exportPreview struct {
	picture *canvas.Image
	text    *listing
	page    *widgets.Page
	content fyne.CanvasObject
}

func newExportPreview() *exportPreview {
	p := &exportPreview{picture: &canvas.Image{FillMode: canvas.ImageFillContain}, text: newListing()}
	p.page = widgets.NewPage(p.text.content)
	p.page.Hide()
	p.content = container.NewStack(widgets.Gap(previewWidth, previewHeight),
		widgets.NewBox(widgets.ColorPanel, "", 0), p.picture, p.page, widgets.NewBox("", theme.ColorNameInputBorder, 0))
	return p
}

func (p *exportPreview) showPicture(picture image.Image) {
	p.picture.Image = picture
	p.page.Hide()
	p.picture.Show()
	p.content.Refresh()
}

func (p *exportPreview) showText(text string) {
	p.text.show(text)
	p.picture.Hide()
	p.page.Show()
	p.page.ScrollToTop()
	p.content.Refresh()
}
