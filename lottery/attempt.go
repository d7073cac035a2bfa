package lottery

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
	"github.com/redrain/redrain/lottery/internal/wechat"
)

// ErrNoOpenID says that the task pays through WeChat, and the player has no id there.
var ErrNoOpenID = errors.New("this task pays through WeChat, so the player's token needs an openid claim")

// attempt is a request as the published revision reads it.
type attempt struct {
	*Request
	draw  rules.Draw
	round config.Round
	// obstacle is why it cannot come before the rules at all.
	obstacle error
	// prizeWon is empty until the roll, and after a miss.
	prizeWon string
}

// resolve takes the rules from the ledger, and from the caller only the POI.
// So a node with an old catalog still draws under the newest ceilings.
func (a *attempt) resolve(published *publication, now time.Time) error {
	if published == nil {
		return rules.Refuse(rules.NotFound, "there is no campaign %q", a.Campaign)
	}
	if published.outdates(a.Revision, now) {
		return ErrBehind
	}
	campaign := published.terms.Campaign
	task, ok := campaign.Task(a.Task)
	switch {
	case !ok:
		return rules.Refuse(rules.NotFound, "campaign %q has no task %q", a.Campaign, a.Task)
	case a.Place == nil && a.Set == task.Set:
		return rules.Refuse(rules.NotFound, "task %q has no point %q", a.Task, a.POI)
	case a.Place == nil: // the task or its set is new to the caller
		return ErrBehind
	case a.OpenID == "" && paysThroughWeChat(campaign, task):
		return ErrNoOpenID
	case !wechat.OpenIDFits(a.OpenID) && paysThroughWeChat(campaign, task):
		return fmt.Errorf("%w of at most 64 characters", ErrNoOpenID)
	}
	a.draw = rules.Draw{Revision: published.terms, Task: task, Point: a.Place.Point, Districts: a.Place.districts(), Fix: a.Fix, Now: now}
	a.round, _ = campaign.RoundAt(now) // the rules refuse a draw between rounds
	return nil
}

func paysThroughWeChat(campaign *config.Campaign, task *config.Task) bool {
	return slices.ContainsFunc(task.Drops, func(drop config.Drop) bool {
		prize, _ := campaign.Prize(drop.Prize)
		return prize.Payout == config.PayoutWeChat
	})
}

func (r *Request) drawKey() tables.DrawKey { return tables.DrawKey{Player: r.Player, Key: r.Key} }

func (a *attempt) tryKey() tables.TryKey {
	return tables.TryKey{Player: a.Player, Campaign: a.Campaign, Round: a.round.Key, Task: a.Task, POI: a.POI}
}

func (a *attempt) standingKey(prize string) tables.StandingKey {
	return tables.StandingKey{Player: a.Player, Campaign: a.Campaign, Prize: prize}
}

func (a *attempt) poolKey(prize string) tables.PoolKey {
	district, _ := a.draw.Revision.DistrictFor(a.draw.Task, a.draw.Districts) // the rules refuse a point that is not live
	return tables.PoolKey{Campaign: a.Campaign, Pool: a.draw.Task.Pool(prize, a.round, district)}
}

func (a *attempt) supplyKey(prize string) tables.SupplyKey {
	return tables.SupplyKey{Campaign: a.Campaign, Prize: prize}
}
