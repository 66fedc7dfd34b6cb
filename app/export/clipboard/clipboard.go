// Package clipboard copies a picture, which Fyne's clipboard cannot hold, through a program of the desktop's.
package clipboard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// CopyPNG puts a picture on the clipboard. Its error says what is missing.
func CopyPNG(ctx context.Context, picture []byte) error {
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	name, args := copier()
	command := exec.CommandContext(ctx, name, args...)
	// Its output is not read: xclip and wl-copy leave a child that holds the picture, and would hold a pipe open too.
	command.Stdin = bytes.NewReader(picture)
	if err := command.Run(); errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("copying an image needs the program %s", name)
	} else if err != nil {
		return fmt.Errorf("%s could not copy the image: %w", name, err)
	}
	return nil
}

// copier is the command that takes a PNG on its standard input.
func copier() (name string, args []string) {
	switch {
	case runtime.GOOS == "windows":
		return "powershell", []string{"-NoProfile", "-STA", "-Command", "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; " +
			"$png = New-Object IO.MemoryStream; [Console]::OpenStandardInput().CopyTo($png); " +
			"[Windows.Forms.Clipboard]::SetImage([Drawing.Image]::FromStream($png))"}
	case runtime.GOOS == "darwin":
		return "osascript", []string{"-l", "JavaScript", "-e", "ObjC.import('AppKit'); const board = $.NSPasteboard.generalPasteboard; " +
			"board.clearContents; board.setDataForType($.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile, 'public.png')"}
	case os.Getenv("WAYLAND_DISPLAY") != "":
		if _, err := exec.LookPath("wl-copy"); err == nil {
			return "wl-copy", []string{"--type", "image/png"}
		}
	}
	// On Wayland too: the window runs under Xwayland, whose clipboard the desktop shares.
	return "xclip", []string{"-selection", "clipboard", "-target", "image/png"}
}
