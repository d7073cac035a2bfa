package tables

import (
	"regexp"
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// Status says what has become of an award.
type Status string

// The statuses.
const (
	Won       Status = "won"
	Paying    Status = "paying"
	Paid      Status = "paid"
	Redeemed  Status = "redeemed"
	Failed    Status = "failed"
	Expired   Status = "expired"
	Cancelled Status = "cancelled"
)

// Award is one prize in one player's hands.
type Award struct {
	ID       string `db:"id,key"`
	Player   string `db:"player"`
	Campaign string `db:"campaign"`
	// Revision is the one whose rules granted it.
	Revision int64  `db:"revision"`
	Round    int64  `db:"round"`
	Task     string `db:"task"`
	POI      string `db:"poi"`
	District string `db:"district"`

	// PoolRound and PoolDistrict complete the name of its pool.
	PoolRound    int64  `db:"pool_round"`
	PoolDistrict string `db:"pool_district"`

	Prize       string        `db:"prize"`
	Kind        config.Kind   `db:"kind"`
	Name        string        `db:"name"`
	Merchant    string        `db:"merchant"`
	AmountMinor int64         `db:"amount"`
	Currency    string        `db:"currency"`
	Payout      config.Payout `db:"payout"`
	OpenID      string        `db:"openid"`
	Code        string        `db:"code"`

	// NthOfPrize and NthWin count, from 1, the player's wins of this prize and
	// in this campaign.
	NthOfPrize int64 `db:"nth_of_prize"`
	NthWin     int64 `db:"nth_win"`

	WonAt rules.Millis `db:"won_at"`
	// CollectWithinMillis is the time that each attempt gives a winner of cash.
	CollectWithinMillis int64 `db:"collect_ms"`
	// Endpoint gets its webhooks; if empty, the default one does.
	Endpoint string `db:"endpoint"`

	// These three are its order, and are all that ever changes.
	Status    Status       `db:"status"`
	Attempt   int64        `db:"attempt"`
	ExpiresAt rules.Millis `db:"expires_at"`
}

// AsWon returns the award as it was when it was won.
func (a Award) AsWon() Award {
	a.Status, a.Attempt = Won, 1
	if a.Kind == config.Cash {
		a.ExpiresAt = a.WonAt + rules.Millis(a.CollectWithinMillis)
	}
	return a
}

// AsOf shows an unused coupon as expired from its time on, before a server has
// recorded that. Cash waits for the record, since a hold may extend its time.
func (a Award) AsOf(now time.Time) Award {
	if a.Kind == config.Coupon && a.Status == Won && a.ExpiresAt != 0 && rules.MillisOf(now) >= a.ExpiresAt {
		a.Status = Expired
	}
	return a
}

var aliasForm = regexp.MustCompile(`^erased-[A-Z2-7]{26,}$`)

// IsAlias reports whether an award's player has been erased.
func IsAlias(player string) bool { return aliasForm.MatchString(player) }
