package demo

import "fmt"

// Tour tells a newcomer what is being served and what to try.
type Tour struct {
	URL  string `json:"url"`
	Play string `json:"play"`
	// Console signs in once.
	Console   string `json:"console"`
	Campaign  string `json:"campaign"`
	Shops     int    `json:"shops"`
	Districts int    `json:"districts"`
	Steps     []Step `json:"steps"`
}

// Step is one line for a shell.
type Step struct {
	Title   string `json:"title"`
	Command string `json:"command"`
}

func steps(url, guest string, at shop) []Step {
	here := fmt.Sprintf("lat=%.6f&lng=%.6f", at.point.Lat, at.point.Lng)
	district := fmt.Sprintf("curl -s '%s/v1/district?%s'", url, here)
	signedIn := fmt.Sprintf("-H 'Authorization: Bearer %s'", guest)
	draw := fmt.Sprintf(`{"campaign":"demo","task":"rain","poi":%q,"lat":%.6f,"lng":%.6f}`, at.id, at.point.Lat, at.point.Lng)
	return []Step{
		{"Find the packets around you", fmt.Sprintf("curl -s '%s/v1/nearby?%s&limit=3'", url, here)},
		{"See what is left in your district", district},
		{"Open the nearest packet", fmt.Sprintf("curl -s %s/v1/draws %s -H 'Idempotency-Key: first' -H 'Content-Type: application/json' -d '%s'", url, signedIn, draw)},
		{"Counts are read once a second: now there is one less", "sleep 2; " + district},
		{"Look in your wallet", fmt.Sprintf("curl -s %s/v1/me/awards %s", url, signedIn)},
	}
}
