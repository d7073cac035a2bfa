package config

import "time"

// WeChat Pay transfers yuan, within these limits.
const (
	weChatCurrency = "CNY"
	weChatMinMinor = 10
	// A merchant may have this one raised.
	weChatUsualMaxMinor = 20_000
	// From here on it wants the winner's real name.
	weChatRealNameMinor = 200_000
)

func (c *Campaign) readPrize(v value) (Prize, string) {
	o := v.object(keysOf("prizes")...)
	id := readOr(o.need("id", "card"), parseID, "")
	p := Prize{
		ID:            id,
		Name:          readOr(o.get("name"), parseName, id),
		Kind:          readOr(o.need("kind", "item"), oneOf(Cash, Coupon, Item), ""),
		Merchant:      readReference(o.get("merchant"), "merchant", c.merchants),
		Image:         readOr(o.get("image"), parseLink, ""),
		Endpoint:      readOr(o.get("endpoint"), parseID, ""),
		Params:        o.get("params").params(),
		PerUser:       readOr(o.get("per_user"), parseQuota, 0),
		PerUserPerDay: readOr(o.get("per_user_per_day"), parseQuota, 0),
		Cooldown:      readOr(o.get("cooldown"), durationFrom(0), 0),
		Rate:          readOr(o.get("rate"), parseRate, Rate{}),
	}
	switch p.Kind {
	case Cash:
		c.readCashTerms(o, &p)
	case Coupon:
		c.readCouponTerms(o, &p)
	}
	p.refuseUnless(Cash, o, "min", "max", "payout", "collect_within")
	p.refuseUnless(Coupon, o, "expires", "codes")
	return p, id
}

func (p *Prize) refuseUnless(kind Kind, o object, keys ...string) {
	for _, key := range keys {
		if v := o.get(key); v.given() && p.Kind != "" && p.Kind != kind {
			v.refuse("is only for prizes of kind %s, and %s is of kind %s; remove it", kind, quote(p.ID), p.Kind)
		}
	}
}

// readCashTerms leaves min and max at zero after a problem with either.
func (c *Campaign) readCashTerms(o object, p *Prize) {
	p.Payout = readOr(o.get("payout"), oneOf(PayoutManual, PayoutWebhook, PayoutWeChat), PayoutManual)
	p.CollectWithin = readOr(o.get("collect_within"), durationFrom(time.Second), defaultCollectWithin)
	least, leastOK := c.readAmount(o.need("min", "1"))
	most, mostOK := c.readAmount(o.need("max", "5"))
	switch weChat := p.Payout == PayoutWeChat; {
	case !leastOK || !mostOK:
	case least == 0:
		o.get("min").refuse("would let a winner get nothing; write at least %s", c.Currency.Format(1))
	case most < least:
		o.get("max").refuse("is less than min; write at least %s", c.Currency.Format(least))
	case weChat && c.Currency.Code != weChatCurrency:
		o.get("payout").refuse("WeChat Pay pays %s, not %s; write manual or webhook", weChatCurrency, c.Currency.Code)
	case weChat && least < weChatMinMinor:
		o.get("min").refuse("is less than WeChat Pay transfers; write at least %s", c.Currency.Format(weChatMinMinor))
	case weChat && most >= weChatRealNameMinor:
		o.get("max").refuse("is so much that WeChat Pay wants the winner's real name; write at most %s, or another payout", c.Currency.Format(weChatRealNameMinor-1))
	default:
		p.MinMinor, p.MaxMinor = least, most
	}
}

func (c *Campaign) warnOfWeChatLimit(warnings *report, p *Prize, at place) {
	if p.Payout == PayoutWeChat && p.MaxMinor > weChatUsualMaxMinor {
		warnings.add(at, "%s can be more than the %s that WeChat Pay transfers by default; lower its max, or raise the limit there and in the server's max_transfer_fen",
			quote(p.ID), c.Currency.Format(weChatUsualMaxMinor))
	}
}

// readAmount is silent without a currency, whose absence is a problem of its own.
func (c *Campaign) readAmount(v value) (minor int64, ok bool) {
	if c.Currency.Code == "" {
		return 0, false
	}
	return read(v, c.Currency.ParseAmount)
}

func (c *Campaign) readCouponTerms(o object, p *Prize) {
	p.ImportedCodes = readOr(o.get("codes"), oneOf("generated", "imported"), "") == "imported"
	var ok bool
	if p.Expires, ok = read(o.get("expires"), c.parseTime); ok && !p.Expires.After(c.Start) {
		o.get("expires").refuse("is not after the campaign's start, %s, so no coupon could be used; move it later", c.formatTime(c.Start))
	}
}

func readReference[T any](v value, noun string, known map[string]*T) string {
	id, ok := read(v, parseID)
	if ok && known[id] == nil {
		v.refuse("there is no %s %s; %s", noun, quote(id), suggestKey(v.report, id, known, "add it under "+noun+"s"))
	}
	return id
}
