package books

import (
	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/lottery/internal/tables"
)

// Line says where a budget is, in minor units, and counts the other prizes.
type Line struct {
	Budget    int64 `json:"budget"`
	Unissued  int64 `json:"unissued"`
	Waiting   int64 `json:"waiting"`
	InFlight  int64 `json:"in_flight"`
	Paid      int64 `json:"paid"`
	Failed    int64 `json:"failed"`
	Expired   int64 `json:"expired"`
	Cancelled int64 `json:"cancelled"`

	CashAwards      int64 `json:"cash_awards"`
	Coupons         int64 `json:"coupons"`
	CouponsRedeemed int64 `json:"coupons_redeemed"`
	CouponsExpired  int64 `json:"coupons_expired"`
	Items           int64 `json:"items"`
}

// Gap returns how much of the budget its parts do not account for.
func (l Line) Gap() int64 { return l.Budget - l.Unissued - l.issued() }

func (l Line) issued() int64 {
	return l.Waiting + l.InFlight + l.Paid + l.Failed + l.Expired + l.Cancelled
}

func (l *Line) add(s sum) {
	switch s.Kind {
	case config.Cash:
		l.addCash(s)
	case config.Coupon:
		l.addCoupons(s)
	case config.Item:
		l.Items += s.Count
	}
}

// addCash leaves out a status that cash cannot have, which so shows as a gap.
func (l *Line) addCash(s sum) {
	l.CashAwards += s.Count
	columns := map[tables.Status]*int64{
		tables.Won: &l.Waiting, tables.Paying: &l.InFlight, tables.Paid: &l.Paid,
		tables.Failed: &l.Failed, tables.Expired: &l.Expired, tables.Cancelled: &l.Cancelled,
	}
	if column := columns[s.Status]; column != nil {
		*column += s.Amount
	}
}

func (l *Line) addCoupons(s sum) {
	l.Coupons += s.Count
	switch s.Status {
	case tables.Redeemed:
		l.CouponsRedeemed += s.Count
	case tables.Expired:
		l.CouponsExpired += s.Count
	}
}
