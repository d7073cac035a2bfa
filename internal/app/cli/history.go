package cli

import (
	"cmp"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
)

type historyCommand struct {
	ID      string `arg:"" help:"The campaign."`
	Changes bool   `help:"Also show the settings that each version changed."`
	Cursor  string `placeholder:"ID" help:"Go on where an earlier list ended."`
}

func (*historyCommand) Help() string { return examples("history spring", "history spring --changes") }

func (c *historyCommand) Run(e *env, stores *node.Stores) error {
	timeline, err := stores.Desk.Timeline(e.ctx, e.actor, admin.Ref{ID: c.ID}, c.Cursor)
	if err != nil {
		return err
	}
	caveats := map[string]string{"error": " (this ended in an error, and may not have been done)", "unknown": " (this did not finish, and may not have been done)"}
	return e.print(timeline, func(t *text) {
		for _, event := range timeline.Events {
			t.line("%s  %s  %s%s", moment(event.At), event.By, event.Text, caveats[event.Outcome])
			for i := 0; c.Changes && i < len(event.Changes); i++ {
				change := event.Changes[i]
				t.line("    %s: %s -> %s", change.Path, cmp.Or(change.Before, "(none)"), cmp.Or(change.After, "(none)"))
			}
		}
		describeMore(t, timeline.NextCursor)
	})
}
