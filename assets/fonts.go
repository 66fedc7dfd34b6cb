// Package assets holds the data that is embedded in SyncScope's programs.
package assets

import _ "embed" // for the fonts

// The fonts of the window and of every figure, as static TrueType. Treat them as read-only.
// fonts/build.py makes them, and their licences lie beside them.
var (
	//go:embed fonts/Inter-Regular.ttf
	FontRegular []byte
	//go:embed fonts/Inter-SemiBold.ttf
	FontSemiBold []byte
	//go:embed fonts/JetBrainsMono-Regular.ttf
	FontMono []byte
	// FontIdeographs holds only everyday Chinese and Japanese, for what the others lack.
	//go:embed fonts/DroidSansFallback.ttf
	FontIdeographs []byte
)
