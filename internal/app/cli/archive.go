package cli

import (
	"errors"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/internal/app/node"
)

type archiveCommand struct {
	ID   string `arg:"" optional:"" help:"The campaign."`
	List bool   `env:"-" help:"List the archived campaigns instead."`
}

func (*archiveCommand) Help() string {
	return "Wallets, orders, payouts, coupons and books stay as they are.\n\n" + examples("archive spring", "archive --list")
}

// Validate is called by kong.
func (c *archiveCommand) Validate() error {
	if c.List == (c.ID != "") {
		return errors.New("give either a campaign's id or --list")
	}
	return nil
}

// archiving is the result of archive and unarchive.
type archiving struct {
	Campaign string `json:"campaign"`
	Changed  bool   `json:"changed"`
	Archived bool   `json:"archived"`
}

func (c *archiveCommand) Run(e *env, stores *node.Stores) error {
	if c.List {
		return e.listArchived(stores.Desk)
	}
	outcome, err := stores.Desk.Archive(e.ctx, e.actor, admin.Ref{ID: c.ID})
	if err != nil {
		return err
	}
	return e.print(archiving{c.ID, outcome.Changed, true}, func(t *text) {
		if outcome.Changed {
			t.line("Archived %s. What has been won stays in wallets, orders and books.", c.ID)
		} else {
			t.line("%s was archived already.", c.ID)
		}
		t.line("To bring it back: redrain unarchive %s%s", c.ID, e.dataFlag())
	})
}

func (e *env) listArchived(desk *admin.Desk) error {
	list, err := desk.ArchivedCampaigns(e.ctx, e.actor)
	if err != nil {
		return err
	}
	return e.print(list, func(t *text) {
		if len(list.Campaigns) == 0 {
			t.line("No campaign is archived.")
		}
		for _, c := range list.Campaigns {
			t.line("%s  %s  %s to %s", c.ID, c.Name, moment(c.Start), moment(c.End))
		}
	})
}

type unarchiveCommand struct {
	ID string `arg:"" help:"The campaign."`
}

func (*unarchiveCommand) Help() string { return examples("unarchive spring") }

func (c *unarchiveCommand) Run(e *env, stores *node.Stores) error {
	outcome, err := stores.Desk.Unarchive(e.ctx, e.actor, admin.Ref{ID: c.ID})
	if err != nil {
		return err
	}
	return e.print(archiving{c.ID, outcome.Changed, false}, func(t *text) {
		if outcome.Changed {
			t.line("Brought %s back. It stays paused until: redrain resume %s%s", c.ID, c.ID, e.dataFlag())
		} else {
			t.line("%s was not archived.", c.ID)
		}
	})
}
