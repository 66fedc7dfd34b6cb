package editor

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"syncscope/app/draft"
	"syncscope/app/uitest"
	"syncscope/gpu/workload"
	"syncscope/widgets"
)

func show(t *testing.T, steps ...workload.Step) (*Editor, fyne.Canvas) {
	window := uitest.NewApp(t).NewWindow("")
	e := New(draft.New(workload.New("test", steps...)), func() {})
	window.SetContent(e.Content())
	window.Resize(fyne.NewSize(340, 720))
	return e, window.Canvas()
}

func TestEveryFieldOfEveryOpHasAnInput(t *testing.T) {
	for _, field := range workload.Fields() {
		if workloadInput(field).label == "" {
			t.Errorf("the workload's %s has no input", field)
		}
	}
	for _, op := range workload.Ops() {
		if strings.HasSuffix(opSummary(op), ": ") {
			t.Errorf("%s is not explained in the menu", op)
		}
		for _, field := range op.Fields() {
			in, step := stepInput(op, field), workload.NewStep(op)
			if in.label == "" {
				t.Errorf("%s's %s has no input", op, field)
			}
			for _, option := range in.options {
				if err := step.Set(field, option.value); err != nil || step.Text(field) != option.value {
					t.Errorf("%s's %s: %q sets %q, %v", op, field, option.label, step.Text(field), err)
				}
			}
		}
	}
}

func TestSizeShowsItsBytesOrItsError(t *testing.T) {
	e, window := show(t, workload.NewStep(workload.Upload))
	e.Open(0)
	uitest.Retype(t, window, "Size", "torch.Size([2, 3]) torch.int64")
	uitest.Expect(t, window, "\n48 B\n")
	uitest.Retype(t, window, "Size", "12 parsecs")
	if len(e.Problems()) != 1 {
		t.Fatalf("problems: %v", e.Problems())
	}
	uitest.Expect(t, window, "Size\n"+e.Problems()[0].Message)
	e.toggle(0)
	uitest.Expect(t, window, "size: "+e.Problems()[0].Message)
	e.Open(0)
	if got := uitest.Field(t, window, "Size").Text; got != "12 parsecs" {
		t.Errorf("the reopened card shows %q", got)
	}
}

func TestAddDuplicateMoveDeleteAndUndo(t *testing.T) {
	e, window := show(t, workload.NewStep(workload.Upload))
	original := e.draft.Workload()
	e.Add(workload.Kernel)
	uitest.Retype(t, window, "Label", "model(x)")
	e.Duplicate()
	uitest.Retype(t, window, "Label", "loss")
	e.Move(-1)
	e.Move(-1)
	e.Move(-1)
	e.Step(1)
	e.Delete()
	var titles []string
	for _, c := range e.cards {
		titles = append(titles, c.title.String())
	}
	if want := []string{"loss", "model(x)"}; !slices.Equal(titles, want) {
		t.Fatalf("cards = %v, want %v", titles, want)
	}
	for e.draft.CanUndo() {
		e.Undo()
	}
	if !e.draft.Workload().Equal(original) || len(e.cards) != 1 {
		t.Errorf("undoing everything left %+v", e.draft.Workload())
	}
}

func TestTheKeyboardAndTheScrollFollowTheOpenCard(t *testing.T) {
	e, window := show(t, slices.Repeat([]workload.Step{workload.NewStep(workload.Sync)}, 20)...)
	e.Add(workload.Kernel)
	label := uitest.Field(t, window, "Label")
	if y := fyne.CurrentApp().Driver().AbsolutePositionForObject(label).Y; window.Focused() != label || y < 0 || y > 720 {
		t.Errorf("the new step's label is at %v, focused: %v", y, window.Focused() == label)
	}
}

func TestTheLastStepCanGoAndComeBack(t *testing.T) {
	e, window := show(t, workload.NewStep(workload.Upload))
	e.Open(0)
	e.Delete()
	uitest.Expect(t, window, "No steps yet")
	e.Undo()
	uitest.Expect(t, window, "Upload 600 kB")
}

func TestAProblemInAFoldedFieldIsShown(t *testing.T) {
	e, window := show(t, workload.NewStep(workload.Upload))
	e.Open(0)
	e.Report(e.draft.Workload().Refuse(0, workload.FieldBuffer, "was freed"))
	uitest.Expect(t, window, "Buffer\nwas freed")
}

func TestALongWorkloadIsShownAPageAtATime(t *testing.T) {
	e, window := show(t, slices.Repeat([]workload.Step{workload.NewStep(workload.Kernel)}, 1001)...)
	if cards := len(uitest.All[*widgets.Card](window)); cards != cardsPerPage {
		t.Errorf("%d cards on the first page", cards)
	}
	e.Open(1000)
	if cards := len(uitest.All[*widgets.Card](window)); cards != 1 {
		t.Errorf("%d cards on the last page", cards)
	}
}
