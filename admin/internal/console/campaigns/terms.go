package campaigns

import (
	"time"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/config"
)

// campaignTerms is the data of templates that show terms, under review or in force.
type campaignTerms struct {
	*config.Campaign
	Cost campaigns.Cost
	v    *page.Visit
}

// Money writes an amount of the campaign's currency.
func (t campaignTerms) Money(minor int64) string {
	return page.Money(t.v.Language, minor, t.Currency.Code, t.Currency.Decimals)
}

// Local writes a time on the campaign's clock.
func (t campaignTerms) Local(at time.Time) string { return at.In(t.Zone).Format(campaignMinute) }

// Percent writes a chance exactly, without the sign.
func (campaignTerms) Percent(chance config.Chance) string { return chanceInPercent(chance) }

// PrizeOf finds a prize that the terms name.
func (t campaignTerms) PrizeOf(id string) *config.Prize {
	prize, _ := t.Prize(id)
	return prize
}

// Pace words the highest rate of wins.
func (t campaignTerms) Pace(perSecond *float64) string {
	switch {
	case perSecond == nil:
		return t.v.T("No limit")
	case *perSecond < 1:
		return t.v.T("%.1f an hour", *perSecond*time.Hour.Seconds())
	}
	return t.v.T("%.1f a second", *perSecond)
}

func chanceInPercent(chance config.Chance) string { return (100 * chance).String() }
