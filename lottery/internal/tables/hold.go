package tables

import (
	"strings"

	"github.com/redrain/redrain/lottery/internal/rules"
)

// How the reason starts when WeChat Pay has made redrain hold all payouts.
// Holds are stored with these words, so they must not change.
const (
	AccountEmpty    = "the WeChat Pay account is empty"
	MerchantRefused = "WeChat Pay refuses the merchant"
)

// WeChatActor is the actor of all that follows from WeChat Pay's answers.
const WeChatActor = "wechat"

// Hold stops the payouts of a campaign, or with an empty Campaign of all.
type Hold struct {
	Campaign   string       `db:"campaign,key"`
	Actor      string       `db:"actor"`
	Reason     string       `db:"reason"`
	HeldAt     rules.Millis `db:"held_at"`
	ReleasedAt rules.Millis `db:"released_at"`
}

// Cause is account_empty or merchant_refused for a hold that WeChat Pay has caused, and empty for any other.
func (h Hold) Cause() string {
	switch {
	case h.Actor != WeChatActor:
	case strings.HasPrefix(h.Reason, AccountEmpty):
		return "account_empty"
	case strings.HasPrefix(h.Reason, MerchantRefused):
		return "merchant_refused"
	}
	return ""
}
