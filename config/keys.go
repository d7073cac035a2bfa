package config

import "strings"

// keysOf lists the keys of the campaign, or of what stands under one of its
// keys. It is empty for a key that holds plain values.
func keysOf(holder string) []string {
	switch holder {
	case "campaign":
		return strings.Fields("id name time_zone start end rounds currency claim_radius limits params merchants prizes tasks")
	case "limits":
		return strings.Fields("wins wins_per_day cooldown max_speed max_accuracy")
	case "merchants":
		return strings.Fields("id name logo")
	case "prizes":
		return strings.Fields("id name kind merchant image params per_user per_user_per_day cooldown rate min max payout collect_within expires codes endpoint")
	case "tasks":
		return strings.Fields("id name pois merchant start end districts per tries drops")
	case "drops":
		return strings.Fields("prize chance fallback stock budget pace")
	}
	return nil
}

func holdsEntries(key string) bool { return key != "limits" && keysOf(key) != nil }

func holdsList(key string) bool { return key == "rounds" || key == "districts" || key == "per" }
