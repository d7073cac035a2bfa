package audit

import (
	"context"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/lottery/internal/rules"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// entry is an award or, where it has no id, a stored standing.
type entry struct {
	tables.Award
	rules.Standing
	Stored bool `db:"is_standing"`
}

// career replays one player's wins in one campaign.
type career struct {
	player, campaign string
	standings        map[string]rules.Standing // by prize, and "" for all
}

// checkPlayers replays every player's awards in the order of winning, through
// the quotas of their day, and then meets the standings that should result.
func (a *auditor) checkPlayers(ctx context.Context) error {
	c := career{standings: map[string]rules.Standing{}}
	err := each(ctx, a, `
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
				a.meet(&c, e.Prize, e.Standing)
			} else {
				a.replay(&c, e.Award)
			}
		})
	a.finish(&c)
	return err
}

func (a *auditor) replay(c *career, award tables.Award) {
	a.Awards++
	campaign, prize := a.checkGrant(award)
	if prize == nil {
		return
	}
	for id, quota := range map[string]rules.Quota{"": rules.CampaignQuota(campaign), prize.ID: rules.PrizeQuota(campaign, prize)} {
		if refusal := quota.Check(c.standings[id], award.WonAt); refusal != nil {
			a.fault("quota", "award %s went to player %q, though %s", award.ID, award.Player, refusal.Detail)
		}
		c.standings[id] = c.standings[id].AfterWin(campaign, award.WonAt)
	}
	if wins := c.standings[prize.ID].Wins; award.NthOfPrize != wins {
		a.fault("standing", "award %s says that it is number %d of its prize for player %q, but is number %d", award.ID, award.NthOfPrize, award.Player, wins)
	}
}

// checkGrant holds an award against the revision that granted it. It returns
// nil if that revision had no such drop.
func (a *auditor) checkGrant(award tables.Award) (*config.Campaign, *config.Prize) {
	revision := a.terms[revisionID{award.Campaign, award.Revision}]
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

func (a *auditor) meet(c *career, prize string, stored rules.Standing) {
	if replayed := c.standings[prize]; stored != replayed {
		a.fault("standing", "player %q in %s/%s is stored as %+v, but the awards make it %+v", c.player, c.campaign, prize, stored, replayed)
	}
	delete(c.standings, prize)
}

// finish meets the standings for which no row came.
func (a *auditor) finish(c *career) {
	for prize := range c.standings {
		a.meet(c, prize, rules.Standing{})
	}
}
