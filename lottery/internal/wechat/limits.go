package wechat

import (
	"time"
	"unicode/utf8"
)

// The limits of a merchant who has not asked for others.
const (
	DefaultTransferFen  = 20_000
	DefaultDailyFen     = 5_000_000
	DefaultUserDailyFen = 200_000
)

const maxOpenIDRunes = 64

// QuotaZone is the one in which WeChat counts a quota's days. Beijing has no summer time.
var QuotaZone = time.FixedZone("Beijing", 8*60*60)

// QuotaRenewal returns when to try again after a quota's refusal: at the next midnight.
// Just after one, WeChat's clock may still be in the day before, so the wait is only until it cannot be.
func QuotaRenewal(refused time.Time) time.Time {
	year, month, day := refused.In(QuotaZone).Date()
	if sure := time.Date(year, month, day, 0, 0, 0, 0, QuotaZone).Add(maxSkew); refused.Before(sure) {
		return sure
	}
	return time.Date(year, month, day+1, 0, 0, 0, 0, QuotaZone)
}

// OpenIDFits reports whether an openid is short enough for a transfer.
func OpenIDFits(openID string) bool { return utf8.RuneCountInString(openID) <= maxOpenIDRunes }
