package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
)

type target struct {
	Target string `arg:"" name:"id[/task]" help:"A campaign, or one of its tasks."`
	// POI is a pointer, so that a script's empty variable does not pause the whole task.
	POI *string `name:"poi" env:"REDRAIN_PAUSE_POI" placeholder:"POI" help:"Only the task's place with this id."`
}

type pauseCommand struct{ target }

func (*pauseCommand) Help() string {
	return examples("pause spring", "pause spring/rain", "pause spring/rain --poi s17")
}

func (c *pauseCommand) Run(e *env) error { return c.setPaused(e, true) }

type resumeCommand struct{ target }

func (*resumeCommand) Help() string {
	return examples("resume spring", "resume spring/rain", "resume spring/rain --poi s17")
}

func (c *resumeCommand) Run(e *env) error { return c.setPaused(e, false) }

// pauses is the result of pause and resume: all that is paused in the campaign afterwards.
type pauses struct {
	Campaign string   `json:"campaign"`
	Changed  bool     `json:"changed"`
	Paused   []string `json:"paused"`
	// Places holds the ids of POIs, by task.
	Places map[string][]string `json:"paused_places,omitempty"`
}

func (c *target) setPaused(e *env, paused bool) error {
	campaign, task, hasTask := strings.Cut(c.Target, "/")
	if hasTask && task == "" {
		return fmt.Errorf("%q names no task; write %s for the whole campaign", c.Target, campaign)
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	result := pauses{Campaign: campaign, Places: map[string][]string{}}
	if result.Changed, err = c.change(e, stores.Desk, paused); err != nil {
		return err
	}
	if err := result.read(e, stores); err != nil {
		return err
	}
	done, already := "Resumed %s.", "%s was not paused."
	if paused {
		done, already = "Paused %s.", "%s was paused already."
	}
	if !result.Changed {
		done = already
	}
	subject := c.Target
	if c.POI != nil {
		subject = placeName(c.Target, *c.POI)
	}
	return e.print(result, func(t *text) {
		t.line(done, subject)
		result.describeOthers(t, subject)
	})
}

func (c *target) change(e *env, desk *admin.Desk, paused bool) (changed bool, err error) {
	setTask, setPlace := desk.Resume, desk.ResumePlace
	if paused {
		setTask, setPlace = desk.Pause, desk.PausePlace
	}
	if c.POI == nil {
		campaign, task, _ := strings.Cut(c.Target, "/")
		return setTask(e.ctx, e.actor, campaign, task)
	}
	place, err := placeOf(c.Target, *c.POI)
	if err != nil {
		return false, err
	}
	outcome, err := setPlace(e.ctx, e.actor, place)
	return outcome.Changed, err
}

func (p *pauses) read(e *env, stores *node.Stores) (err error) {
	if p.Paused, err = stores.Ledger.Paused(e.ctx, p.Campaign); err != nil {
		return err
	}
	for i, task := range p.Paused {
		p.Paused[i] = strings.TrimSuffix(p.Campaign+"/"+task, "/")
	}
	points, err := stores.Ledger.PausedPoints(e.ctx, p.Campaign)
	for _, point := range points {
		p.Places[point.Task] = append(p.Places[point.Task], point.POI)
	}
	return err
}

func (p *pauses) describeOthers(t *text, subject string) {
	const namedPlaces = 10
	others := slices.Clone(p.Paused)
	for _, task := range slices.Sorted(maps.Keys(p.Places)) {
		for _, poi := range p.Places[task] {
			others = append(others, placeName(p.Campaign+"/"+task, poi))
		}
	}
	others = slices.DeleteFunc(others, func(other string) bool { return other == subject })
	if named := len(p.Paused) + namedPlaces; len(others) > named {
		others = append(others[:named], fmt.Sprintf("and %s more, which --json lists", number(int64(len(others)-named))))
	}
	if len(others) > 0 {
		t.line("Still paused: %s", strings.Join(others, ", "))
	}
}

func placeName(task, poi string) string { return fmt.Sprintf("%s at %q", task, poi) }

// placeOf reads an ID/TASK and the flag --poi.
func placeOf(target, poi string) (admin.PlaceRef, error) {
	campaign, task, _ := strings.Cut(target, "/")
	if task == "" {
		return admin.PlaceRef{}, fmt.Errorf("--poi names a place of one task; write %s/TASK", campaign)
	}
	return admin.PlaceRef{Ref: admin.Ref{ID: campaign}, Task: task, POI: poi}, nil
}
