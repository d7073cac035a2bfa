package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/app/node"
)

type applyCommand struct {
	File     string `arg:"" help:"The campaign, in YAML or JSON, or - for standard input."`
	DryRun   bool   `help:"Show the review, and publish nothing."`
	Encoding string `placeholder:"NAME" help:"The file's encoding, such as big5, where its content does not tell."`
}

func (c *applyCommand) Run(e *env) error {
	campaign, err := e.readCampaignIn(c.File, c.Encoding)
	if err != nil {
		return err
	}
	apply := func(stores *node.Stores) error { return c.apply(e, stores, campaign) }
	if c.DryRun && e.DB == "" {
		if exists, err := node.Exists(e.ctx, e.settings()); err != nil {
			return err
		} else if !exists {
			e.warn([]string{e.settings().DataDir + " holds no redrain data, so this is checked against an empty store"})
			return e.withScratchStores(apply)
		}
	}
	stores, err := e.open()
	if err != nil {
		return err
	}
	return apply(stores)
}

func (c *applyCommand) apply(e *env, stores *node.Stores, campaign *config.Campaign) error {
	plan, err := stores.Desk.Plan(e.ctx, owner(), campaign)
	if err != nil {
		return refused(c.File, err)
	}
	return e.publish(stores.Desk, plan, c.DryRun)
}

func (e *env) readCampaign(path string) (*config.Campaign, error) { return e.readCampaignIn(path, "") }

func (e *env) readCampaignIn(path, encoding string) (*config.Campaign, error) {
	file, err := e.input(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, warnings, err := config.ReadText(file, encoding)
	if err != nil {
		return nil, refused(path, err)
	}
	e.warn(warnings)
	campaign, err := config.Parse(text)
	if err != nil {
		return nil, refused(path, err)
	}
	return campaign, nil
}

// refused lists an error's reasons under what was refused.
func refused(subject string, err error) error {
	if subject == "-" {
		subject = "standard input"
	}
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
