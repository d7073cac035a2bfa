package config

import (
	"time"

	"github.com/redrain/redrain/internal/message"
)

// This file lists every key of a campaign file, one row each. Parsing, printing,
// outlines, the difference between revisions and the console's forms read these rows.
//
// A new key needs a field, a row, and Chinese for its label and hint in the
// console's locales. Bind it with bind or inherit, which print nothing while it is
// unset, so that stored revisions keep their bytes. Rows are read from top to bottom.

const (
	noLimit      = "No limit"
	durationHint = "Such as 10s, 5m, 2h or 7d."
	followsHint  = "Leave it empty to follow the campaign."
)

func (c *Campaign) table() table {
	return table{keys: []Key{
		idKey(&c.ID, "spring"),
		nameKey(bind(&c.Name, nameText), "Spring hunt"),
		{Name: "time_zone", Label: "Time zone", Section: "dates", Hint: "All dates and rounds go by this clock.",
			required: "Asia/Shanghai", value: withDefault(&c.Zone, timeZone, time.UTC), check: c.warnOfZone},
		{Name: "start", Label: "Starts", Section: "dates",
			required: "2027-02-01 00:00", value: bind(&c.Start, c.localTime())},
		{Name: "end", Label: "Ends", Section: "dates", Hint: "To include the last day, choose 00:00 on the day after it.",
			required: "2027-02-06 00:00", value: bind(&c.End, c.localTime()), check: func(o object) { c.warnOfEnd(o, c.End) }},
		{Name: "rounds", Label: "Daily rounds", Section: "dates", Example: "11:00-12:00, 19:00-21:00",
			Hint:  "The hours in which prizes fall each day, with commas between. Leave it empty to be open from start to end.",
			value: windowList(&c.Rounds)},
		daysKey(&c.Days, "Rounds begin only on the ticked days. With none ticked, they begin on every day.", c.checkSchedule),
		{Name: "announce", Label: "Shown to players from", Section: "rules", Hint: "Leave it empty to show the campaign as soon as it is published.",
			value: bind(&c.Announce, c.localTime()), check: c.checkAnnounce},
		audienceKey(&c.Audience),
		{Name: "test", Label: "This is only a test", Section: "rules", Hint: "Its cash is never paid, and its prizes are marked. This cannot change after the first win.",
			value: bind(&c.Test, boolean)},
		{Name: "currency", Label: "Currency", Hint: "Needed for cash, such as CNY, USD or EUR.",
			value: bind(&c.Currency, currencyCode)},
		{Name: "claim_radius", Label: "Reach, in metres", Example: "100", Hint: "How close a player must come to a place.",
			value: withDefault(&c.ClaimRadiusMeters, distance, 100)},
		{Name: "guests", Label: "Anyone may play as a guest", Hint: "No account is needed. Guests never win cash, since one person can be many guests.",
			value: bind(&c.Guests, boolean)},
		{Name: "page", Label: "The players' page and the posters", Section: "page", value: group(c.Page.table())},
		{Name: "limits", Label: "Limits for each player", Section: "limits", value: group(c.Limits.table())},
		paramsKey(params(&c.Params)),
		{Name: "merchants", Label: "Merchants", value: entries(&c.Merchants, (*Merchant).table, c.checkMerchants)},
		{Name: "prizes", Label: "Prizes", required: "[{id: card, kind: item}]", ifEmpty: message.New("campaign:add_prize", "add a prize"),
			value: entries(&c.Prizes, c.prizeTable, c.checkPrizes), check: c.checkCurrency},
		{Name: "tasks", Label: "Tasks", required: "[{id: hunt, pois: stores, drops: […]}]", ifEmpty: message.New("campaign:add_task", "add a task"),
			value: entries(&c.Tasks, c.taskTable, c.checkTasks)},
	}}
}

func (p *Page) table() table {
	return table{keys: []Key{
		{Name: "organiser", Label: "Organiser", Hint: "Who gives the prizes.", value: bind(&p.Organiser, nameText)},
		{Name: "contact", Label: "Contact", Hint: "Where players get help: a desk, a phone number or an address.", value: bind(&p.Contact, nameText)},
		{Name: "colour", Label: "Colour", Example: "#c8272d", value: colour(&p.Colour)},
		{Name: "logo", Label: "Logo", Example: "https://", value: bind(&p.Logo, link)},
		{Name: "picture", Label: "Wide picture", Example: "https://", Hint: "Stands behind the campaign's name.", value: bind(&p.Picture, link)},
		{Name: "description", Label: "Introduction", Hint: "A sentence or two that invite people to play.", value: bind(&p.Description, prose)},
		{Name: "rules", Label: "Your terms", Hint: "Dates, limits and odds are shown without your writing them.", value: bind(&p.Rules, prose)},
	}}
}

func (l *Limits) table() table {
	return table{keys: []Key{
		{Name: "wins", Label: "Wins in all", Example: noLimit, value: bind(&l.Wins, quota)},
		{Name: "wins_per_day", Label: "Wins a day", Example: noLimit, value: bind(&l.WinsPerDay, quota)},
		{Name: "cooldown", Label: "Wait after a win", Hint: durationHint, value: bind(&l.Cooldown, durationFrom(0))},
		{Name: "max_speed", Label: "Top speed, in km/h", Example: "300", Hint: "Catches faked positions. 0 turns it off.",
			value: withDefault(&l.MaxSpeedKmh, speed, 300)},
		{Name: "max_accuracy", Label: "GPS accuracy, in metres", Example: noLimit, Hint: "Refuses positions that are less exact.",
			value: bind(&l.MaxAccuracyMeters, distance)},
		{Name: "tries_per_day", Label: "Tries a day", Example: noLimit, Hint: "Won or missed, at all places together.", value: bind(&l.TriesPerDay, quota)},
	}}
}

func (m *Merchant) table() table {
	return table{keys: []Key{
		idKey(&m.ID, "cafe"),
		nameKey(inherit(&m.Name, nameText, &m.ID), ""),
		{Name: "logo", Label: "Logo", Example: "https://", value: bind(&m.Logo, link)},
	}}
}

func (c *Campaign) prizeTable(p *Prize) table {
	kind := oneOf([]choice[Kind]{{Coupon, "A coupon to redeem"}, {Cash, "Cash, in a random amount"}, {Item, "An item to collect"}})
	payout := oneOf([]choice[Payout]{{PayoutManual, "Your staff, by hand"}, {PayoutWebhook, "Your own system"}, {PayoutWeChat, "WeChat Pay"}})
	codes := either(choice[string]{"generated", "Made automatically"}, choice[string]{"imported", "Uploaded from a partner"})
	keys := []Key{
		idKey(&p.ID, "card"),
		nameKey(inherit(&p.Name, nameText, &p.ID), ""),
		{Name: "kind", Label: "Kind", required: "item", value: bind(&p.Kind, kind)},
		c.merchantKey(&p.Merchant),
		{Name: "image", Label: "Picture", Example: "https://", value: bind(&p.Image, link)},
		{Name: "instructions", Label: "How to get or use it", Hint: "Shown to whoever wins it.", value: bind(&p.Instructions, prose)},
		paramsKey(params(&p.Params)),
		{Name: "per_user", Label: "Wins for each player", Section: "limits", Example: noLimit, value: bind(&p.PerUser, quota)},
		{Name: "per_user_per_day", Label: "Wins for each player a day", Section: "limits", Example: noLimit, value: bind(&p.PerUserPerDay, quota)},
		{Name: "cooldown", Label: "Wait after a win", Section: "limits", Hint: durationHint, value: bind(&p.Cooldown, durationFrom(0))},
		{Name: "rate", Label: "Top rate of wins", Section: "limits", Example: noLimit, Hint: "Over all players, such as 2/s, 30/m or 100/h.",
			value: bind(&p.Rate, rate)},
		{Name: "min", Label: "Smallest amount", Only: Cash, required: "1", value: c.amount(&p.MinMinor)},
		{Name: "max", Label: "Largest amount", Only: Cash, required: "5", value: c.amount(&p.MaxMinor)},
		{Name: "step", Label: "Amounts in steps of", Only: Cash, Section: "rules", Hint: "Such as 1 for whole amounts. The smallest and largest amount and every budget must fit it.",
			value: c.optionalAmount(&p.StepMinor)},
		{Name: "payout", Label: "Paid by", Only: Cash,
			value: withDefault(&p.Payout, payout, PayoutManual), check: func(o object) { c.checkAmounts(o, p) }},
		{Name: "collect_within", Label: "Time to collect", Only: Cash, Example: "7d", Hint: durationHint,
			value: withDefault(&p.CollectWithin, durationFrom(time.Second), 7*day)},
		{Name: "expires", Label: "Valid until", Only: Coupon, Hint: "Leave it empty for no end. To include the last day, choose 00:00 on the day after it.",
			value: bind(&p.Expires, quoted(c.localTime())), check: func(o object) { c.checkExpiry(o, p) }},
		{Name: "valid_for", Label: "Valid after the win for", Only: Coupon, Section: "rules", Hint: durationHint, value: bind(&p.ValidFor, durationFrom(time.Second))},
		{Name: "redeem_at", Label: "Redeemed only at", Only: Coupon, Section: "rules", Hint: "A set of stores. Leave it empty for any till of the merchant.",
			value: bind(&p.RedeemAt, identifier.as(typeSet)), check: func(o object) { c.redeemPositions = append(c.redeemPositions, o.get("redeem_at").position) }},
		{Name: "codes", Label: "Coupon codes", Only: Coupon, value: bind(&p.ImportedCodes, codes)},
		{Name: "endpoint", Label: "Webhook name", Section: "more", Hint: "Leave it empty for the server's usual one.",
			value: bind(&p.Endpoint, identifier)},
	}
	// Stored revisions keep this order of keys. Messages list them in the order above.
	printed := startingWith(keys, "id name kind merchant min max payout collect_within expires codes per_user per_user_per_day cooldown rate image endpoint")
	return table{keys: keys, printed: printed, prize: func() *Prize { return p }}
}

func (c *Campaign) taskTable(t *Task) table {
	var districts map[string]position
	claims := []choice[Claim]{
		{"near", "By coming near"}, {ClaimScan, "By scanning a poster"}, {ClaimNearScan, "By coming near and scanning"},
		{ClaimAnywhere, "From anywhere"}, {ClaimGrant, "Given by your server or staff"},
	}
	return table{keys: []Key{
		idKey(&t.ID, "hunt"),
		nameKey(inherit(&t.Name, nameText, &t.ID), ""),
		{Name: "claim", Label: "How it is claimed", Section: "rules", value: claim(&t.Claim, claims)},
		{Name: "pois", Label: "Set of places", value: bind(&t.Set, identifier.as(typeSet)), check: t.checkSet},
		c.merchantKey(&t.Merchant),
		{Name: "start", Label: "Starts", Hint: followsHint, value: inherit(&t.Start, c.localTime(), &c.Start)},
		{Name: "end", Label: "Ends", Hint: followsHint,
			value: inherit(&t.End, c.localTime(), &c.End), check: func(o object) { c.warnOfEnd(o, t.End) }},
		{Name: "claim_radius", Label: "Reach, in metres", Section: "rules", Hint: followsHint, value: bind(&t.ClaimRadiusMeters, distance)},
		daysKey(&t.Days, "With none ticked, the task follows the campaign.", func(o object) { c.checkTaskOpens(o, t) }),
		audienceKey(&t.Audience),
		{Name: "requires", Label: "Items to hold", Section: "rules", Hint: "A player must hold these, and keeps them.", value: c.itemCounts(&t.Requires)},
		{Name: "costs", Label: "Items to spend", Section: "rules", Hint: "Each try spends these, whether it wins or not.", value: c.itemCounts(&t.Costs)},
		{Name: "districts", Label: "Districts", Section: "districts",
			ifEmpty: message.New("campaign:add_district", "name a district, or remove the key to use the whole set"),
			value:   sortedList(&t.Districts, districtID, &districts),
			check: func(o object) {
				c.positions = append(c.positions, taskPositions{o.position, o.get("pois").position, o.get("weights").position, districts})
			}},
		{Name: "per", Label: "Separate stock for", Section: "drops", Hint: "Each then gets the whole stock and budget below, which multiplies the cost.",
			value: flags([]choice[string]{{"district", "Each district"}, {"poi", "Each place"}, {"round", "Each round"}}, &t.PerDistrict, &t.PerPOI, &t.PerRound),
			check: t.checkPer},
		{Name: "weights", Label: "Weights", Section: "drops", Example: "310115: 5",
			Hint:  "Optional. Each line has a district's name or a place's ID, and a number that multiplies its stock and budget. You can paste two columns. Or write points, to go by each district's number of places.",
			value: t.weights(), check: t.checkWeights},
		{Name: "tries", Label: "Tries", Hint: "For each player, at each place, in each round. Left empty it is 1, or no limit if the task spends items or is given out.",
			value: t.tries(), check: t.checkClaim},
		{Name: "drops", Label: "Prizes to win", required: "[{prize: card, chance: 0.5, stock: 100}]", ifEmpty: message.New("campaign:add_drop", "add a drop"),
			value: entries(&t.Drops, c.dropTable, t.checkDrops)},
	}}
}

func (c *Campaign) dropTable(d *Drop) table {
	return table{prize: func() *Prize { return c.prizes[d.Prize] }, keys: []Key{
		{Name: "prize", Label: "Prize", required: "card",
			value: bind(&d.Prize, identifier), check: func(o object) { c.checkPrizeExists(o, d.Prize) }},
		{Name: "chance", Label: "Chance, in %", value: d.chance()},
		{Name: "fallback", Label: "Consolation prize", value: bind(&d.Fallback, boolean), check: d.readChance},
		{Name: "stock", Label: "Stock", required: "100", value: withDefault(&d.Stock, countBetween(0, maxCount), 0)},
		{Name: "budget", Label: "Budget", Only: Cash, required: "250",
			value: c.amount(&d.BudgetMinor), check: func(o object) { c.checkBudget(o, d) }},
		{Name: "pace", Label: "Pace", value: d.pace([][2]string{{"", noLimit}, {"even", "Evenly over time"}, {"rate", "At most at a rate"}})},
	}}
}

// The keys that several tables share.

func idKey(id *string, required string) Key {
	return Key{Name: "id", Label: "ID", Hint: "For reports and your app. Keep it once it is published.", required: required, value: bind(id, identifier)}
}

func nameKey(value binding, required string) Key {
	return Key{Name: "name", Label: "Name", Hint: "What players see.", required: required, value: value}
}

func daysKey(days *Days, hint string, check func(object)) Key {
	return Key{Name: "days", Label: "Days of the week", Section: "rules", Hint: hint,
		ifEmpty: message.New("campaign:add_day", "name a day, or remove the key for every day"), value: weekdays(days), check: check}
}

func audienceKey(groups *[]string) Key {
	return Key{Name: "audience", Label: "Only for these groups", Section: "rules", Example: "member, staff",
		Hint:    "As your app names them when it signs a player in. Leave it empty for everyone.",
		ifEmpty: message.New("campaign:add_group", "name a group, or remove the key to admit everyone"),
		value:   sortedList(groups, groupName, new(map[string]position))}
}

func paramsKey(value binding) Key {
	return Key{Name: "params", Label: "Data for your app", Section: "more", Example: "banner: Hello",
		Hint: "Optional, and handed to your app as it is. One key: value on each line, or JSON.", value: value}
}

func (c *Campaign) merchantKey(id *string) Key {
	return Key{Name: "merchant", Label: "Merchant",
		value: bind(id, identifier.as(typeMerchant)), check: func(o object) { c.checkMerchantExists(o, *id) }}
}
