package campaigns

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/redrain/redrain/admin/internal/campaigns"
	"github.com/redrain/redrain/admin/internal/console/page"
	"github.com/redrain/redrain/config"
)

// wordKey names the last key of a path in a campaign file.
func wordKey(v *page.Visit, path string) string {
	key, _, _ := strings.Cut(path[strings.LastIndex(path, ".")+1:], "[")
	return cmp.Or(v.Lookup(keyLabels[key]), key)
}

var keyLabels = map[string]string{
	"id": "ID", "name": "Name", "time_zone": "Time zone", "start": "Starts", "end": "Ends", "rounds": "Daily rounds",
	"currency": "Currency", "claim_radius": "Reach, in metres", "params": "Data for your app", "limits": "Limits for each player",
	"wins": "Wins in all", "wins_per_day": "Wins a day", "cooldown": "Wait after a win", "max_speed": "Top speed, in km/h",
	"max_accuracy": "GPS accuracy, in metres", "merchants": "Merchants", "logo": "Logo address", "prizes": "Prizes", "kind": "Kind",
	"merchant": "Merchant", "image": "Picture address", "per_user": "Wins for each player", "per_user_per_day": "Wins for each player a day",
	"rate": "Top rate of wins", "min": "Smallest amount", "max": "Largest amount", "payout": "Paid by", "collect_within": "Time to collect",
	"expires": "Valid until", "codes": "Coupon codes", "endpoint": "Webhook name", "tasks": "Tasks", "pois": "Set of places",
	"districts": "Districts", "per": "Separate stock for", "tries": "Tries", "drops": "Prizes to win", "prize": "Prize", "chance": "Chance, in %",
	"fallback": "Consolation prize", "stock": "Stock", "budget": "Budget", "pace": "Pace", "pools": "Districts with stock",
}

// wordChanges turns "tasks.rain.drops.cash.stock" into "Tasks › Rain › Cash › Stock".
func wordChanges(v *page.Visit, terms *config.Campaign, changes []campaigns.Change) []campaigns.Change {
	worded := make([]campaigns.Change, len(changes))
	for i, change := range changes {
		parts := strings.Split(change.Path, ".")
		words := []string{wordKey(v, parts[0])}
		for j := 1; j < len(parts)-1; j += 2 {
			words = append(words, nameInTerms(terms, parts[j-1], parts[j]))
		}
		if len(parts) > 1 {
			words = append(words, wordKey(v, change.Path))
		}
		key := parts[len(parts)-1]
		worded[i] = campaigns.Change{Path: strings.Join(words, " › "), Before: wordSetting(v, key, change.Before), After: wordSetting(v, key, change.After)}
	}
	return worded
}

// nameInTerms falls back on the id of what the terms no longer have.
func nameInTerms(terms *config.Campaign, list, id string) string {
	if task, ok := terms.Task(id); ok && list == "tasks" {
		return task.Name
	}
	if merchant, ok := terms.Merchant(id); ok && list == "merchants" {
		return merchant.Name
	}
	if prize, ok := terms.Prize(id); ok && (list == "prizes" || list == "drops") {
		return prize.Name
	}
	return id
}

// wordSetting writes a file's value as its form offers it.
func wordSetting(v *page.Visit, key, value string) string {
	if chance, err := config.ParseChance(value); err == nil && key == "chance" {
		return chanceInPercent(chance)
	}
	var districts int
	if _, err := fmt.Sscanf(value, "districts: %d", &districts); err == nil && key == "pools" {
		if _, some, named := strings.Cut(value, ", with "); named {
			return v.T("Districts: %d, with %s", districts, some)
		}
		return v.T("Districts: %d", districts)
	}
	return cmp.Or(v.Lookup(choiceLabels[key+": "+value]), strings.Trim(value, `"`))
}

var choiceLabels = map[string]string{
	"kind: cash": "cash", "kind: coupon": "coupon", "kind: item": "item", "codes: imported": "Uploaded from a partner",
	"payout: manual": "Your staff, by hand", "payout: webhook": "Your own system", "payout: wechat": "WeChat Pay",
	"pace: even": "Evenly over time", "fallback: true": "✓", "per: [district]": "Each district", "per: [round]": "Each round",
	"per: [district, round]": "Each district in each round",
}
