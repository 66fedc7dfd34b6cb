package deck

import (
	"slices"
	"strconv"
	"strings"

	"syncscope/app/lesson"
	"syncscope/gpu/experiment"
	"syncscope/gpu/timeline"
	"syncscope/gpu/units"
	"syncscope/internal/bars"
	"syncscope/internal/prose"
	"syncscope/widgets/chart"
)

const reconstructed = "This is a reconstruction. The asker's kernel times are not known, " +
	"so ours are chosen to fit the question."

// Slide draws the stage on show. A sparse slide leaves out what a projector has
// no room for. On the first slide, a region's index is a choice.
func (d *Deck) Slide(sparse bool) chart.Figure {
	title, body := d.Lesson.Title, chart.Figure(nil)
	switch d.stage {
	case Predict:
		body = d.predict()
	case Reveal:
		body = d.reveal(sparse)
	case StepThrough:
		body = d.stepThrough()
	case Fix:
		title, body = d.Lesson.Fix.Title, d.fix(sparse)
	case Compare:
		title, body = d.Lesson.Fix.Title, d.compare()
	case Takeaway:
		body = d.takeaway()
	case Expressions:
		return ExpressionsSlide(lesson.Expressions(), "")
	}
	return chart.Stack(10, authored(chart.Heading, title), body)
}

// authored sets the words of a lesson's file, with their code in the code font.
func authored(voice chart.Voice, text string) chart.Figure {
	return chart.Prose(voice, prose.Authored(text))
}

func listing(caption string, code lesson.Code) chart.Listing {
	return chart.Listing{Caption: strings.Trim(caption+" · "+code.Language, " ·"), Lines: code.Lines()}
}

func (d *Deck) predict() chart.Figure {
	l := d.Lesson
	setting := []chart.Figure{authored(chart.Plain, l.Story), listing("", l.Code).Figure()}
	if l.Reconstruction {
		setting = append(setting, chart.Prose(chart.Aside, reconstructed))
	}
	var choices []chart.Figure
	for i, choice := range l.Prediction.Choices {
		mark, index := d.markOf(i), i
		if d.revealed {
			index = chart.NoIndex
		}
		keyed := chart.Keyed(mark, strconv.Itoa(i+1), authored(chart.Plain, choice))
		choices = append(choices, chart.Boxed(mark, index, keyed))
	}
	question := chart.Stack(12, authored(chart.Stress, l.Prediction.Question), chart.Stack(8, choices...))
	return chart.Columns(0.54, chart.Stack(12, setting...), question)
}

func (d *Deck) markOf(choice int) chart.Mark {
	switch {
	case d.revealed && choice == d.Lesson.Prediction.Answer:
		return chart.Correct
	case choice != d.choice:
		return chart.Unmarked
	case d.revealed:
		return chart.Incorrect
	}
	return chart.Chosen
}

func (d *Deck) stepThrough() chart.Figure {
	w := &d.walk
	moment := w.moment()
	code := chart.Listing{Caption: w.place(), Lines: w.code().Lines(), Marked: w.line(), Blocked: moment.Blocked}
	return chart.Stack(6, d.Source().badge(), chart.StepThrough(w.run().Analysis, moment, code.Figure()),
		chart.Boxed(chart.Unmarked, chart.NoIndex, twoLines(w.narration())))
}

// twoLines keeps a short text as tall as a long one, so that the slide does not change its zoom as it plays.
func twoLines(text string) chart.Figure {
	return func(c chart.Canvas) float64 {
		line := chart.Prose(chart.Plain, "x").Layout(c.Width, chart.Style{}).Height
		return max(2*line, chart.Prose(chart.Plain, text)(c))
	}
}

func (d *Deck) fix(sparse bool) chart.Figure {
	const mostStacked, stackedZoom = 11, 1.15
	l := d.Lesson
	after := listing("After", l.Fix.Code)
	after.Marked = changedLines(l.Code.Lines(), after.Lines)
	before := listing("Before", l.Code)
	before.Marked, before.Blocked = changedLines(after.Lines, before.Lines), true
	before.SizedWith, after.SizedWith = after.Lines, before.Lines
	listings := []chart.Figure{after.Figure()}
	for _, other := range l.Fix.Also {
		same := listing("The same", other)
		same.SizedWith = slices.Concat(before.Lines, after.Lines)
		listings = append(listings, same.Figure())
	}
	streams := d.streams()
	switch {
	case len(l.Fix.Also) > 0: // the other languages leave room under the original
		return chart.Columns(0.5, chart.Stack(8, before.Figure(), streams), chart.Stack(8, listings...))
	case sparse && streams == nil && len(before.Lines)+len(after.Lines) <= mostStacked:
		// Short listings leave room on a projector to be set larger, one above the other.
		return chart.Zoom(stackedZoom, chart.Stack(10, before.Figure(), after.Figure()))
	}
	return chart.Stack(8, chart.Columns(0.5, before.Figure(), after.Figure()), streams)
}

// streams is the timelines of the original and the fix, or nil if both keep to one stream.
func (d *Deck) streams() chart.Figure {
	source := d.Source()
	if !usesStreams(source.Main.Timeline) && !usesStreams(source.Fixed.Timeline) {
		return nil
	}
	return chart.Stack(2, source.badge(), chart.ComparedStreams(source.Main, source.Fixed))
}

func usesStreams(t *timeline.Timeline) bool {
	return slices.ContainsFunc(t.Activities, func(a timeline.Activity) bool { return a.Stream != t.Activities[0].Stream })
}

// Comparison is the fix against the original, in the source on show.
func (d *Deck) Comparison() experiment.Comparison {
	return experiment.Compare(d.Source().Main, d.Source().Fixed)
}

func (d *Deck) compare() chart.Figure {
	source := d.Source()
	text := authored(chart.Plain, d.fixText(source))
	return chart.Stack(6, text, d.doubts(), source.badge(), chart.Comparison(d.Comparison()))
}

func (d *Deck) fixText(source Source) string {
	if source.Kind == OtherGPU {
		return d.Lesson.Fix.OtherGPU.Text.Fill(source.Runs)
	}
	return d.Lesson.Fix.Text.Fill(source.Runs)
}

// onOtherGPU says what the fix gives on the lesson's other card, if it has one.
func (d *Deck) onOtherGPU() chart.Figure {
	at := d.indexOf(OtherGPU)
	if at < 0 {
		return nil
	}
	return chart.Stack(6, d.sources[at].badge(), authored(chart.Plain, d.fixText(d.sources[at])))
}

func (d *Deck) takeaway() chart.Figure {
	source, l := d.Source(), d.Lesson
	maxim := authored(chart.Maxim, l.Takeaway.Fill(source.Runs))
	total := chart.Prose(chart.Plain, "Total time, before and with the fix: "+d.Comparison().Total.String())
	question := chart.Stack(2, chart.Note("The question was:"), authored(chart.Plain, l.Prediction.Question))
	race := chart.Prose(chart.Warning, bars.Race("The original", source.Main.Breakdown))
	outcome := chart.Stack(10, question, d.verdict(), chart.Stack(2, total, race), source.badge())
	beside := d.onOtherGPU()
	if beside == nil {
		beside = listing("With the fix", l.Fix.Code).Figure()
	}
	return chart.Stack(18,
		chart.Boxed(chart.Chosen, chart.NoIndex, chart.Pad(10, maxim)),
		chart.Columns(0.5, outcome, beside))
}

// ExpressionsSlide is the rows of the table that match a query.
func ExpressionsSlide(table lesson.ExpressionTable, query string) chart.Figure {
	var rows []chart.Effects
	for _, e := range table.Search(query) {
		row := chart.Effects{Code: e.Code, Launches: e.Launches(), Copies: e.Copies(), Note: e.Note}
		if e.Blocks {
			row.Blocks = "blocks"
		}
		rows = append(rows, row)
	}
	count, body := units.Plural(len(table.Rows), "expression"), chart.EffectsTable(rows)
	if len(rows) < len(table.Rows) {
		count = strconv.Itoa(len(rows)) + " of " + count
	}
	if len(rows) == 0 {
		body = chart.Prose(chart.Plain,
			"No expression matches. Try one word of it, or “blocks”, “upload”, “download” or “kernel”.")
	}
	return chart.Stack(8, chart.Prose(chart.Heading, "Does it launch, copy or block?"),
		chart.Badge(timeline.Source{Origin: timeline.Measured, Device: table.Caption()}, count),
		authored(chart.Aside, table.Legend+
			" An expression blocks if it waited for a long kernel queued before it. Other versions can differ."), body)
}
