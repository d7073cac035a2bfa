package tables

import (
	"time"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/rules"
)

// Status says what has become of an award.
type Status string

// The statuses.
const (
	Won      Status = "won"
	Redeemed Status = "redeemed"
	Expired  Status = "expired"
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

	Status    Status       `db:"status"`
	WonAt     rules.Millis `db:"won_at"`
	ExpiresAt rules.Millis `db:"expires_at"`
}

// AsOf returns the award as it stands at a time: expired, if it was not used by then.
func (a Award) AsOf(now time.Time) Award {
	if a.Status == Won && a.ExpiresAt != 0 && rules.MillisOf(now) >= a.ExpiresAt {
		a.Status = Expired
	}
	return a
}
