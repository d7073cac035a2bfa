package cli

import (
	"io"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
)

type exportPostersCommand struct {
	Campaign string `required:"" placeholder:"ID" help:"The campaign."`
	Task     string `required:"" placeholder:"ID" help:"One of its tasks that is claimed by scan."`
	exportFlags
}

func (*exportPostersCommand) Help() string {
	return examples("export posters --campaign spring --task booths --output posters.xlsx")
}

func (c *exportPostersCommand) Run(e *env, stores *node.Stores) error {
	return c.write(e, func(out io.Writer, format string) error {
		return stores.Desk.ExportPosters(e.ctx, e.actor, out, admin.PosterRequest{Ref: admin.Ref{ID: c.Campaign}, Task: c.Task, Format: format})
	})
}

type renewCodeCommand struct {
	Target string `arg:"" name:"id/task" help:"A campaign's task that is claimed by scan."`
	POI    string `name:"poi" required:"" placeholder:"POI" help:"The id of the place."`
}

func (*renewCodeCommand) Help() string { return examples("renew-code spring/booths --poi b17") }

func (c *renewCodeCommand) Run(e *env, stores *node.Stores) error {
	place, err := placeOf(c.Target, c.POI)
	if err != nil {
		return err
	}
	poster, err := stores.Desk.RenewCode(e.ctx, e.actor, place)
	if err != nil {
		return err
	}
	return e.print(poster, func(t *text) {
		t.line("The code of %s at %q is now %s. The old one no longer works, so replace the poster.", c.Target, poster.POI, poster.Code)
		t.line("%s", poster.URL)
	})
}
