package campaigns

import (
	"fmt"
	"slices"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
)

// warnOfGuests says what follows from one person being able to be many guests.
func warnOfGuests(plan *Plan) {
	c := plan.Revision.Campaign
	if c.Guests && len(c.Audience) > 0 {
		plan.warn("guests", message.New("guests:outside_audience", "no guest can play, since the campaign has an audience and a guest is in no group; remove one of the two"))
	}
	for i := range c.Tasks {
		task := &c.Tasks[i]
		if !c.Guests || len(c.Audience)+len(task.Audience) > 0 || task.Claim == config.ClaimGrant { // a guest is in no group
			continue
		}
		var kinds []config.Kind
		for _, drop := range task.Drops {
			prize, _ := c.Prize(drop.Prize)
			kinds = append(kinds, prize.Kind)
		}
		path := fmt.Sprintf("tasks[%d]", i)
		if slices.Contains(kinds, config.Coupon) {
			plan.warn(path, message.New("guests:weak_quota", "task %q gives coupons to guests, and one person can be many guests, so quotas for each player are weak; only the stock is a firm limit", task.ID))
		}
		switch {
		case !slices.Contains(kinds, config.Cash):
		case slices.Contains(kinds, config.Coupon) || slices.Contains(kinds, config.Item):
			plan.warn(path, message.New("guests:no_cash", "guests cannot win the cash of task %q, only its other prizes; cash goes to players who sign in", task.ID))
		default:
			plan.warn(path, message.New("guests:only_cash", "guests cannot draw task %q, since it has only cash; add a prize of another kind, or have players sign in", task.ID))
		}
	}
}
