package desk

import (
	"cmp"
	"context"
	"slices"

	"github.com/redrain/redrain/config"
)

// CampaignFile is a campaign to publish without a draft.
type CampaignFile struct {
	File string `json:"file" doc:"YAML or JSON."`
	Approval
}

// Apply publishes a file, as the command of that name does.
func (d *Desk) Apply(ctx context.Context, actor Actor, in CampaignFile) (Review, error) {
	if err := actor.require(operate); err != nil {
		return Review{}, err
	}
	plan, err := d.planFile(ctx, []byte(in.File), refreshDistricts)
	if err != nil {
		return Review{}, err
	}
	return d.carryOut(ctx, actor, plan, in.Approval)
}

// Rollback names a campaign whose previous revision is to be published again.
type Rollback struct {
	Ref
	Approval
}

// RollBack reviews or publishes a rollback.
func (d *Desk) RollBack(ctx context.Context, actor Actor, in Rollback) (Review, error) {
	if err := cmp.Or(actor.require(operate), in.require()); err != nil {
		return Review{}, err
	}
	plan, err := d.publisher.planRollback(ctx, in.ID)
	if err != nil {
		return Review{}, asRefusedEdit(err)
	}
	return d.carryOut(ctx, actor, plan, in.Approval)
}

// TopUp adds to every pool of one drop.
type TopUp struct {
	Ref
	Task        string `json:"task"`
	Prize       string `json:"prize"`
	Stock       int64  `json:"stock,omitempty" doc:"Added to each pool."`
	BudgetMinor int64  `json:"budget,omitempty" doc:"Added to each pool of cash, in minor units."`
	Approval
}

// TopUp reviews or publishes more stock and budget.
func (d *Desk) TopUp(ctx context.Context, actor Actor, in TopUp) (Review, error) {
	if err := cmp.Or(actor.require(operate), in.require()); err != nil {
		return Review{}, err
	}
	current, err := d.publisher.Published(ctx, in.ID)
	if err != nil {
		return Review{}, err
	}
	campaign, err := in.addTo(*current.Campaign)
	if err != nil {
		return Review{}, asRefusedEdit(err)
	}
	plan, err := d.publisher.planOver(ctx, current, campaign, keepDistricts)
	if err != nil {
		return Review{}, asRefusedEdit(err)
	}
	return d.carryOut(ctx, actor, plan, in.Approval)
}

// addTo goes through a file, so that the sums meet every check that a file does.
func (in TopUp) addTo(c config.Campaign) (*config.Campaign, error) {
	const most = 1 << 60 // past any limit of a file, and short of an overflow
	t := slices.IndexFunc(c.Tasks, func(task config.Task) bool { return task.ID == in.Task })
	if t < 0 {
		return nil, invalid("task", "is not one of this campaign's")
	}
	i := slices.IndexFunc(c.Tasks[t].Drops, func(drop config.Drop) bool { return drop.Prize == in.Prize })
	switch prize, _ := c.Prize(in.Prize); {
	case i < 0:
		return nil, invalid("prize", "is not one that this task drops")
	case in.Stock < 0 || in.BudgetMinor < 0 || in.Stock == 0 && in.BudgetMinor == 0:
		return nil, invalid("stock", "or budget must be above 0, and neither below")
	case in.BudgetMinor > 0 && prize.Kind != config.Cash:
		return nil, invalid("budget", "is only for cash")
	}
	c.Tasks = slices.Clone(c.Tasks)
	c.Tasks[t].Drops = slices.Clone(c.Tasks[t].Drops)
	c.Tasks[t].Drops[i].Stock += min(in.Stock, most)
	c.Tasks[t].Drops[i].BudgetMinor += min(in.BudgetMinor, most)
	return config.Parse(c.YAML())
}
