package cli

import (
	"fmt"
	"slices"
	"strings"
)

type target struct {
	Target string `arg:"" name:"id[/task]" help:"A campaign, or one of its tasks."`
}

type pauseCommand struct{ target }

func (*pauseCommand) Help() string       { return examples("pause spring", "pause spring/rain") }
func (c *pauseCommand) Run(e *env) error { return c.setPaused(e, true) }

type resumeCommand struct{ target }

func (*resumeCommand) Help() string       { return examples("resume spring", "resume spring/rain") }
func (c *resumeCommand) Run(e *env) error { return c.setPaused(e, false) }

func (c *target) setPaused(e *env, paused bool) error {
	campaign, task, hasTask := strings.Cut(c.Target, "/")
	if hasTask && task == "" {
		return fmt.Errorf("%q names no task; write %s for the whole campaign", c.Target, campaign)
	}
	stores, err := e.openExisting()
	if err != nil {
		return err
	}
	set, done, already := stores.Desk.Resume, "Resumed %s.", "%s was not paused."
	if paused {
		set, done, already = stores.Desk.Pause, "Paused %s.", "%s was paused already."
	}
	changed, err := set(e.ctx, e.actor, campaign, task)
	if err != nil {
		return err
	}
	pauses, err := stores.Ledger.Paused(e.ctx, campaign)
	if err != nil {
		return err
	}
	for i, task := range pauses {
		pauses[i] = strings.TrimSuffix(campaign+"/"+task, "/")
	}
	return e.print(struct {
		Campaign string   `json:"campaign"`
		Changed  bool     `json:"changed"`
		Paused   []string `json:"paused"`
	}{campaign, changed, pauses}, func(t *text) {
		if !changed {
			done = already
		}
		t.line(done, c.Target)
		if others := slices.DeleteFunc(pauses, func(p string) bool { return p == c.Target }); len(others) > 0 {
			t.line("Still paused: %s", strings.Join(others, ", "))
		}
	})
}
