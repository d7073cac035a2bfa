package campaigns

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/message"
)

const (
	quotaDay = 24 * time.Hour
	// quotaDaysAhead bounds the work for a campaign that runs for years.
	quotaDaysAhead = 400
	// usualTransferFen is WeChat Pay's default limit. Package config warns of that one already.
	usualTransferFen = 20_000
)

// warnOfWeChatLimits checks a plan against the merchant's limits. The daily
// quotas are the merchant's, so the other campaigns in force count too.
func (s *Service) warnOfWeChatLimits(ctx context.Context, plan *Plan) error {
	campaign := plan.Revision.Campaign
	if !paysThroughWeChat(campaign) {
		return nil
	}
	limits, err := s.ledger.WeChatLimits(ctx)
	if err != nil {
		return err
	}
	others, unreadable, err := s.published.Readable(ctx)
	if err != nil {
		return err
	}
	others = slices.DeleteFunc(others, func(other *config.Revision) bool {
		return other.Campaign.ID == campaign.ID || !other.Campaign.End.After(s.now()) || !paysThroughWeChat(other.Campaign)
	})
	all, each, err := s.costliestDays(ctx, plan.Revision, others, limits.Zone)
	if err != nil {
		return err
	}
	yuan := campaign.Currency.Format
	for i, prize := range campaign.Prizes {
		if paidThroughWeChat(prize) && prize.MaxMinor > limits.TransferFen && limits.TransferFen != usualTransferFen {
			plan.warn(fmt.Sprintf("prizes[%d].max", i), message.New("admin:over_transfer_limit",
				"%q can be more than the server's limit of %s for one transfer; such a win cannot be collected, so lower its max, or raise max_transfer_fen",
				prize.ID, yuan(limits.TransferFen)))
		}
	}
	for _, cause := range unreadable {
		plan.warn("tasks", message.New("admin:quota_not_counted", "%v; so its cash is not counted against WeChat Pay's quotas", cause))
	}
	if all.fen() > limits.DailyFen {
		plan.warn("prizes", message.New("admin:over_merchant_quota",
			"on %s up to %s can be won through WeChat Pay, over the merchant's daily quota of %s%s; what is over waits for a later day, "+
				"so lower a budget or the pace, or raise the quota there and in the server's daily_quota_fen",
			all.start.Format(time.DateOnly), yuan(all.fen()), yuan(limits.DailyFen), all.othersShare(yuan)))
	}
	if each.fen() > limits.UserDailyFen {
		plan.warn("limits", message.New("admin:over_user_quota",
			"on %s one player can win up to %s through WeChat Pay, over one user's daily quota of %s%s; what is over waits for a later day, "+
				"so set wins_per_day or per_user_per_day, or raise the quota there and in the server's user_daily_quota_fen",
			each.start.Format(time.DateOnly), yuan(each.fen()), yuan(limits.UserDailyFen), each.othersShare(yuan)))
	}
	return nil
}

// paysThroughWeChat is false for a test, which pays nothing.
func paysThroughWeChat(campaign *config.Campaign) bool {
	return !campaign.Test && slices.ContainsFunc(campaign.Prizes, paidThroughWeChat)
}

func paidThroughWeChat(prize config.Prize) bool { return prize.Payout == config.PayoutWeChat }

// dayCost is the most that can be won in one day. Its sums are floats, since an unbounded rate is infinite.
type dayCost struct {
	start             time.Time
	ownFen, othersFen float64
}

func (d dayCost) fen() int64 { return int64(min(math.Ceil(d.ownFen+d.othersFen), math.MaxInt64/2)) }

func (d dayCost) othersShare(yuan func(int64) string) message.Message {
	if d.othersFen == 0 {
		return message.Message{}
	}
	return message.New("admin:others_share", ", with %s from other campaigns", yuan(dayCost{othersFen: d.othersFen}.fen()))
}

// costlier returns the costlier day. It ignores one on which the campaign itself pays nothing.
func (d dayCost) costlier(other dayCost) dayCost {
	if other.ownFen > 0 && other.fen() > d.fen() {
		return other
	}
	return d
}

// costliestDays returns the worst day that is still to come, for all players together and for each one.
func (s *Service) costliestDays(ctx context.Context, revision *config.Revision, others []*config.Revision, zone *time.Location) (all, each dayCost, err error) {
	sets, err := s.places.Sets(ctx)
	points := map[string]int64{}
	for _, set := range sets {
		points[set.ID] = set.Points
	}
	first := slices.MaxFunc([]time.Time{s.now(), revision.Campaign.Start}, time.Time.Compare)
	year, month, date := first.In(zone).Date()
	for n := range quotaDaysAhead {
		start := time.Date(year, month, date+n, 0, 0, 0, 0, zone)
		if !start.Before(revision.Campaign.End) || !first.Before(revision.Campaign.End) {
			break
		}
		dayAll, dayEach := dayCost{start: start}, dayCost{start: start}
		dayAll.ownFen, dayEach.ownFen = weChatDay(revision, start, points)
		for _, other := range others {
			allFen, eachFen := weChatDay(other, start, points)
			dayAll.othersFen, dayEach.othersFen = dayAll.othersFen+allFen, dayEach.othersFen+eachFen
		}
		all, each = all.costlier(dayAll), each.costlier(dayEach)
	}
	return all, each, err
}

// prizeDay is the most that one prize can come to in a day, and how many rolls one player has at it.
type prizeDay struct {
	*config.Prize
	fen, rolls float64
}

// weChatDay returns the most that a revision lets all players, and one player, win through WeChat Pay in one day.
func weChatDay(revision *config.Revision, start time.Time, points map[string]int64) (allFen, eachFen float64) {
	campaign := revision.Campaign
	// A quota's day overlaps two of the campaign's, unless their zones agree.
	ownDays := 2.0
	if _, end := campaign.Day(start); !end.Before(start.Add(quotaDay)) {
		ownDays = 1
	}
	prizes, rolls := prizeDays(revision, start, points, ownDays)
	winsLeft := min(rolls, mostWins(campaign.Limits.Wins, campaign.Limits.WinsPerDay, campaign.Limits.Cooldown, ownDays))
	slices.SortFunc(prizes, func(a, b prizeDay) int { return cmp.Compare(b.MaxMinor, a.MaxMinor) })
	for _, prize := range prizes {
		largest := float64(prize.MaxMinor)
		wins := min(winsLeft, prize.rolls, prize.fen/largest, mostWins(prize.PerUser, prize.PerUserPerDay, prize.Cooldown, ownDays))
		allFen, eachFen, winsLeft = allFen+prize.fen, eachFen+math.Round(wins*largest), winsLeft-wins
	}
	return allFen, eachFen
}

// prizeDays returns each WeChat prize's day, and how many rolls one player has at all of them together.
func prizeDays(revision *config.Revision, start time.Time, points map[string]int64, ownDays float64) (prizes []prizeDay, rolls float64) {
	campaign, byID := revision.Campaign, map[string]prizeDay{}
	var granted float64
	for i := range campaign.Tasks {
		task := &campaign.Tasks[i]
		rounds, open := openingsOf(campaign, task, start)
		taskRolls, counted := mostRolls(revision, task, rounds, points[task.Set]), false
		for _, drop := range task.Drops {
			prize, _ := campaign.Prize(drop.Prize)
			if !paidThroughWeChat(*prize) || rounds == 0 || drop.Chance == 0 && !drop.Fallback {
				continue
			}
			sum := byID[prize.ID]
			fen := sumOverAreas(revision, task, drop, func(pool config.Drop) float64 { return poolDay(campaign, task, pool, rounds, open) })
			byID[prize.ID], counted = prizeDay{prize, sum.fen + fen, sum.rolls + taskRolls}, true
		}
		if counted && task.Claim == config.ClaimGrant {
			granted += taskRolls
		} else if counted {
			rolls += taskRolls
		}
	}
	if perDay := campaign.Limits.TriesPerDay; perDay > 0 { // which does not count grants
		rolls = min(rolls, float64(perDay)*ownDays)
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		prize := byID[id]
		prize.fen = min(prize.fen, mostAtRate(prize.Rate, 1, quotaDay)*float64(prize.MaxMinor))
		prizes = append(prizes, prize)
	}
	return prizes, rolls + granted
}

// mostRolls returns how often one player can roll at a task in some rounds. It takes them to hold any item that it costs.
func mostRolls(revision *config.Revision, task *config.Task, rounds float64, points int64) float64 {
	switch {
	case task.Tries == 0:
		return math.Inf(1)
	case !task.Claim.HasPoints():
		points = 1
	case task.PerPOI:
		points = int64(len(revision.Areas(task)))
	}
	return rounds * float64(task.Tries) * float64(points)
}

// openingsOf returns how many of a task's rounds touch a day, and for how long it is open then.
func openingsOf(campaign *config.Campaign, task *config.Task, start time.Time) (rounds float64, open time.Duration) {
	end := start.Add(quotaDay)
	round, ok := campaign.OpenRound(task, start)
	if !ok {
		round, ok = campaign.NextRound(task, start)
	}
	for ; ok && round.Start.Before(end); round, ok = campaign.NextRound(task, round.Start) {
		rounds++
	}
	return rounds, campaign.OpenTime(task, end) - campaign.OpenTime(task, start)
}

// poolDay returns the most that one area's pools of a drop pay in a day. An even pace counts as that day's share.
func poolDay(campaign *config.Campaign, task *config.Task, drop config.Drop, rounds float64, open time.Duration) float64 {
	fen := float64(drop.BudgetMinor)
	switch {
	case task.PerRound:
		fen *= rounds
	case drop.EvenPace:
		fen = math.Round(fen * open.Seconds() / campaign.OpenTime(task, task.End).Seconds())
	}
	prize, _ := campaign.Prize(drop.Prize)
	return min(fen, mostAtRate(drop.Pace, rounds, open)*float64(prize.MaxMinor))
}

// mostAtRate returns how many wins a rate allows. Its bucket may be full at each opening.
func mostAtRate(rate config.Rate, openings float64, open time.Duration) float64 {
	return math.Floor(openings*float64(rate.Count) + bucketRate(rate)*open.Seconds())
}

// mostWins returns what a player's limits allow in a day. Zero is no limit.
func mostWins(inAll, perDay int64, cooldown time.Duration, ownDays float64) float64 {
	most := math.Inf(1)
	if inAll > 0 {
		most = float64(inAll)
	}
	if perDay > 0 {
		most = min(most, float64(perDay)*ownDays)
	}
	if cooldown > 0 {
		most = min(most, math.Ceil(quotaDay.Seconds()/cooldown.Seconds()))
	}
	return most
}
