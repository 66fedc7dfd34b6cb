// Package lesson reads lessons: a question, and a workload that answers it.
package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"syncscope/gpu/tomlfile"
	"syncscope/gpu/workload"
)

// Format is the newest version of the lesson file that this build reads.
const Format = 1

// Lesson is one question and its workload.
type Lesson struct {
	ID       string
	Title    string
	Workload workload.Workload // named by Title unless the file names it
}

type document struct {
	Format   int               `toml:"format"`
	ID       string            `toml:"id"`
	Title    string            `toml:"title"`
	Workload workload.Document `toml:"workload"`
}

// Parse reads a lesson file's content.
func Parse(data []byte) (Lesson, error) {
	var file document
	if err := tomlfile.Decode(data, Format, &file); err != nil {
		return Lesson{}, err
	}
	l := Lesson{ID: strings.TrimSpace(file.ID), Title: strings.TrimSpace(file.Title)}
	if l.ID == "" {
		return Lesson{}, errors.New(`id: is missing: give the lesson a short name such as "slow-cpu"`)
	}
	if l.Title == "" {
		return Lesson{}, errors.New("title: is missing: give the question that the lesson answers")
	}
	var err error
	if l.Workload, err = file.Workload.Workload(); err != nil {
		return Lesson{}, err
	}
	if err := l.Workload.Set(workload.FieldName, cmp.Or(l.Workload.Name, l.Title)); err != nil {
		return Lesson{}, fmt.Errorf("title: %w", err)
	}
	return l, nil
}

// LoadWorkload reads a workload file, or the workload in a lesson file.
func LoadWorkload(path string) (workload.Workload, error) {
	data, err := tomlfile.Read(path)
	if err != nil {
		return workload.Workload{}, err
	}
	if !tomlfile.Has(data, "workload") {
		return workload.Parse(data)
	}
	l, err := Parse(data)
	return l.Workload, err
}
