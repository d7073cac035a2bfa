package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
)

type applyCommand struct {
	File   string `arg:"" help:"The campaign, in YAML or JSON, or - for standard input."`
	DryRun bool   `help:"Show the review, and publish nothing."`
}

func (c *applyCommand) Run(e *env) error {
	campaign, err := e.readCampaign(c.File)
	if err != nil {
		return err
	}
	stores, err := e.open()
	if err != nil {
		return err
	}
	plan, err := stores.Desk.Plan(e.ctx, owner(), campaign)
	if err != nil {
		return refused(c.File, err)
	}
	return e.publish(stores.Desk, plan, c.DryRun)
}

func (e *env) readCampaign(path string) (*config.Campaign, error) {
	file, err := e.input(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, config.MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	campaign, err := config.Parse(text)
	if err != nil {
		return nil, refused(path, err)
	}
	return campaign, nil
}

// refused lists an error's reasons under what was refused.
func refused(subject string, err error) error {
	return errors.New(subject + " was refused, and nothing has changed:\n  " + strings.ReplaceAll(err.Error(), "\n", "\n  "))
}

// review is the result of apply and rollback.
type review struct {
	Campaign string `json:"campaign"`
	// Revision is the one in force afterwards, or 0.
	Revision  int64          `json:"revision"`
	Published bool           `json:"published"`
	DryRun    bool           `json:"dry_run"`
	Changes   []admin.Change `json:"changes"`
	WorstCase admin.Cost     `json:"worst_case"`
	Warnings  []string       `json:"warnings"`
}

func (e *env) publish(desk *admin.Desk, plan *admin.Plan, dryRun bool) error {
	campaign := plan.Revision.Campaign
	r := review{campaign.ID, plan.Revision.Base, !dryRun && !plan.Unchanged(), dryRun, plan.Changes, plan.Cost, append([]string{}, plan.Warnings...)}
	if r.Published {
		if err := desk.Publish(e.ctx, owner(), plan); err != nil {
			return fmt.Errorf("publish %s: %w", campaign.ID, err)
		}
		r.Revision = plan.Revision.Number
	}
	e.warn(plan.Warnings)
	return e.print(r, func(t *text) {
		describeChanges(t, plan)
		describeCost(t, plan.Cost, campaign)
		switch {
		case r.Published:
			t.line("\nPublished %s as revision %d.", campaign.ID, r.Revision)
		case dryRun:
			t.line("\nDry run: nothing was published.")
		default:
			t.line("\nNothing to publish.")
		}
	})
}
