package desk

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/redrain/redrain/lottery"
)

// Hold keeps the payouts of one campaign, or of all, from starting.
type Hold struct {
	Campaign *string   `json:"campaign" doc:"Null for all campaigns."`
	By       string    `json:"by"`
	Reason   string    `json:"reason"`
	Since    time.Time `json:"since"`
	Cause    string    `json:"cause,omitempty" doc:"account_empty or merchant_refused, if WeChat Pay has caused the hold."`
}

// HoldList is the holds that stand.
type HoldList struct {
	Holds        []Hold       `json:"holds"`
	InDoubt      int64        `json:"in_doubt" doc:"How many orders, of all campaigns, are in doubt."`
	FlaggedBills FlaggedBills `json:"flagged_bills,omitzero" doc:"How many WeChat Pay bills, of all campaigns, have each flag and are not acknowledged. Absent if none has."`
}

// FlaggedBills counts WeChat Pay bills by their flag.
type FlaggedBills struct {
	Stalled   int64 `json:"stalled"`
	OverQuota int64 `json:"over_quota"`
	PaidLate  int64 `json:"paid_late"`
	PaidTwice int64 `json:"paid_twice"`
}

// HoldRequest names a hold to set or to lift.
type HoldRequest struct {
	Campaign string `json:"campaign,omitempty" doc:"Without it, the hold on all campaigns, which is apart from each one's own."`
	Reason   string `json:"reason,omitempty"`
}

// HoldResult says whether a request made a difference, and what stands after it.
type HoldResult struct {
	Changed bool `json:"changed"`
	HoldList
}

// HoldFilter selects holds.
type HoldFilter struct {
	Campaign string `query:"campaign" doc:"Only the holds that stop this campaign."`
}

// Holds lists those that stand.
func (d *Desk) Holds(ctx context.Context, actor Actor, f HoldFilter) (HoldList, error) {
	if err := actor.require(view); err != nil {
		return HoldList{}, err
	}
	if err := d.checkCampaign(ctx, f.Campaign); err != nil {
		return HoldList{}, err
	}
	inDoubt, err := d.ledger.InDoubt(ctx)
	if err != nil {
		return HoldList{}, err
	}
	counts, err := d.ledger.FlaggedBills(ctx)
	if err != nil {
		return HoldList{}, err
	}
	flagged := FlaggedBills{counts["stalled"], counts["over_quota"], counts["paid_late"], counts["paid_twice"]}
	holds, err := d.ledger.Holds(ctx)
	holds = slices.DeleteFunc(holds, func(h lottery.Hold) bool { return f.Campaign != "" && h.Campaign != "" && h.Campaign != f.Campaign })
	return HoldList{describeAll(holds, describeHold), inDoubt, flagged}, err
}

func describeHold(h lottery.Hold) Hold {
	hold := Hold{By: h.Actor, Reason: h.Reason, Since: h.HeldAt.Time(), Cause: h.Cause()}
	if h.Campaign != "" {
		hold.Campaign = &h.Campaign
	}
	return hold
}

// HoldPayouts keeps new payouts from starting, while draws go on.
func (d *Desk) HoldPayouts(ctx context.Context, actor Actor, in HoldRequest) (HoldResult, error) {
	return d.setHold(ctx, actor, in, "payouts.hold", true, func() (bool, error) {
		return d.ledger.HoldPayouts(ctx, in.Campaign, actor.Name, in.Reason)
	})
}

// ReleasePayouts lifts one hold.
func (d *Desk) ReleasePayouts(ctx context.Context, actor Actor, in HoldRequest) (HoldResult, error) {
	return d.setHold(ctx, actor, in, "payouts.release", false, func() (bool, error) {
		return d.ledger.ReleasePayouts(ctx, in.Campaign, actor.Name)
	})
}

// holdState is a hold in the audit log.
type holdState struct {
	Held   bool   `json:"held"`
	Reason string `json:"reason,omitempty"`
}

func (d *Desk) setHold(ctx context.Context, actor Actor, in HoldRequest, action string, held bool, set func() (bool, error)) (result HoldResult, err error) {
	err = d.record(ctx, actor, deed{operate, action, cmp.Or(in.Campaign, "*")}, func() (effect, error) {
		if err = checkRemark("reason", in.Reason); err == nil {
			result.Changed, err = set()
		}
		return effect{result.Changed, holdState{Held: !held}, holdState{held, in.Reason}}, err
	})
	if err == nil {
		result.HoldList, err = d.Holds(ctx, actor, HoldFilter{})
	}
	return result, err
}
