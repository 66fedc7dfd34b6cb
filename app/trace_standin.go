package app

import (
	"fyne.io/fyne/v2"

	"syncscope/widgets"
)

type standInCard struct{ layout fyne.CanvasObject }

func newStandInCard(*window) *standInCard { return &standInCard{widgets.Gap(0, 0)} }
func (c *standInCard) show(*run)          {}
func (c *standInCard) edit()              {}
