package audit

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// checkKeys pairs each key that was answered with a win with exactly one award.
func (a *auditor) checkKeys(ctx context.Context) error {
	type pairing struct {
		ID     string `db:"id"`
		Player string `db:"player"`
		Keys   int64  `db:"answers"`
		Awards int64  `db:"awards"`
	}
	return each(ctx, a.tx, `
		SELECT id, player, SUM(k) AS answers, SUM(n) AS awards FROM (
			SELECT id, player, campaign, task, poi, 1 AS k, 0 AS n FROM draws WHERE won
			UNION ALL SELECT id, player, campaign, task, poi, 0, 1 FROM awards
		) AS sides GROUP BY id, player, campaign, task, poi HAVING SUM(k) <> 1 OR SUM(n) <> 1`,
		func(p pairing) {
			if p.Awards == 0 {
				a.fault("lost", "player %q was told of award %s, which the ledger does not hold", p.Player, p.ID)
			} else {
				a.fault("key", "award %s of player %q answers %d keys instead of one", p.ID, p.Player, p.Keys)
			}
		})
}

func (a *auditor) checkTries(ctx context.Context) error {
	type recount struct {
		tables.Try
		Rolls int64 `db:"rolls"`
	}
	// Every task allows one try, so single rolls that add up need no look.
	return each(ctx, a.tx, `
		SELECT player, campaign, round, task, poi, SUM(u) AS used, SUM(n) AS rolls FROM (
			SELECT player, campaign, round, task, poi, used AS u, 0 AS n FROM tries WHERE task <> ''
			UNION ALL SELECT player, campaign, round, task, poi, 0, 1 FROM draws
		) AS sides GROUP BY player, campaign, round, task, poi HAVING SUM(u) <> 1 OR SUM(n) <> 1`,
		func(r recount) {
			if allowed := a.mostTries[taskID{r.Campaign, r.Task}]; r.Used != r.Rolls || r.Rolls > allowed {
				a.fault("tries", "player %q rolled %d times at %s/%s/%q in one round; %d are counted, and %d allowed",
					r.Player, r.Rolls, r.Campaign, r.Task, r.POI, r.Used, allowed)
			}
		})
}

// entry is an award or, where it has no id, a stored win count.
type entry struct {
	tables.Award
	rules.WinCount
	Stored bool `db:"is_standing"`
}

// history replays one player's wins in one campaign.
type history struct {
	player, campaign string
	counts           map[string]rules.WinCount // by prize, and "" for all
}

// checkPlayers replays every player's awards in the order of winning, through
// the quotas of their day, and then compares the win counts that result with the stored ones.
func (a *auditor) checkPlayers(ctx context.Context) error {
	c := history{counts: map[string]rules.WinCount{}}
	err := each(ctx, a.tx, `
		SELECT player, campaign, 0 AS is_standing, nth_win, prize, 0 AS wins, 0 AS day_wins, 0 AS last_win_at,
			id, nth_of_prize, won_at, revision, round, task, district, pool_round, pool_district, kind, amount, currency FROM awards
		UNION ALL SELECT player, campaign, 1, 0, prize, wins, day_wins, last_win_at, '', 0, 0, 0, 0, '', '', 0, '', '', 0, '' FROM standings
		ORDER BY player, campaign, is_standing, nth_win`,
		func(e entry) {
			if e.Player != c.player || e.Campaign != c.campaign {
				a.finish(&c)
				c.player, c.campaign = e.Player, e.Campaign
			}
			if e.Stored {
				a.compare(&c, e.Prize, e.WinCount)
			} else {
				a.replay(&c, e.Award)
			}
		})
	a.finish(&c)
	return err
}

func (a *auditor) replay(c *history, award tables.Award) {
	a.Awards++
	campaign, prize := a.checkGrant(award)
	if prize == nil {
		return
	}
	for id, quota := range map[string]rules.Quota{"": rules.CampaignQuota(campaign), prize.ID: rules.PrizeQuota(campaign, prize)} {
		if refusal := quota.Check(c.counts[id], award.WonAt); refusal != nil {
			a.fault("quota", "award %s went to player %q, though %s", award.ID, award.Player, refusal.Detail)
		}
		c.counts[id] = c.counts[id].AfterWin(campaign, award.WonAt)
	}
	if wins := c.counts[prize.ID].Wins; award.NthOfPrize != wins {
		a.fault("standing", "award %s says that it is number %d of its prize for player %q, but is number %d", award.ID, award.NthOfPrize, award.Player, wins)
	}
}

// checkGrant checks an award against the revision that granted it. It returns
// nil if that revision had no such drop.
func (a *auditor) checkGrant(award tables.Award) (*config.Campaign, *config.Prize) {
	revision := a.revisions[revisionID{award.Campaign, award.Revision}]
	if _, ok := dropOf(revision, award.Task, award.Prize); !ok {
		a.fault("terms", "award %s is of %s/%s/%s, which revision %d does not offer", award.ID, award.Campaign, award.Task, award.Prize, award.Revision)
		return nil, nil
	}
	campaign := revision.Campaign
	task, _ := campaign.Task(award.Task)
	prize, _ := campaign.Prize(award.Prize)
	// An award keeps only its point's smallest district and its pool's. Whether
	// the one lay in the other, or in a listed one, depends on boundaries that may be gone.
	district, covered := revision.DistrictFor(task, geo.NewDistrictChain(award.District, award.PoolDistrict))
	if award.District == "" {
		covered = revision.Covers(task, "")
	} else if !task.PerDistrict {
		covered = true
	}
	pool := task.Pool(prize.ID, config.Round{Key: award.Round}, district)
	if award.Kind != prize.Kind || !covered || !campaign.StartsRound(award.Round) ||
		pool.Round != award.PoolRound || pool.District != award.PoolDistrict {
		a.fault("terms", "award %s has a kind, district or round that revision %d does not offer", award.ID, award.Revision)
	}
	if award.AmountMinor < prize.MinMinor || award.AmountMinor > prize.MaxMinor || prize.Kind == config.Cash && award.Currency != campaign.Currency.Code {
		a.fault("amount", "award %s is worth %d %s, outside %d to %d %s",
			award.ID, award.AmountMinor, award.Currency, prize.MinMinor, prize.MaxMinor, campaign.Currency.Code)
	}
	return campaign, prize
}

func (a *auditor) compare(c *history, prize string, stored rules.WinCount) {
	if replayed := c.counts[prize]; stored != replayed {
		a.fault("standing", "player %q in %s/%s is stored as %+v, but the awards make it %+v", c.player, c.campaign, prize, stored, replayed)
	}
	delete(c.counts, prize)
}

// finish compares the win counts that have no stored row.
func (a *auditor) finish(c *history) {
	for prize := range c.counts {
		a.compare(c, prize, rules.WinCount{})
	}
}
