package desk

func playerRoutes() []route {
	return []route{
		// A clue goes in the body, since it may be a code.
		newRoute("POST /players/find", view, "Find a player by their id, an award's id or a coupon's code", (*Desk).FindPlayer),
		newRoute("GET /players/timeline", view, "Read a player's awards, misses and counts", (*Desk).Timeline),
		newRoute("GET /players/blocked", view, "List the players who are blocked", (*Desk).Blocks),
		newRoute("POST /players/block", operate, "Keep a player from drawing", (*Desk).Block),
		newRoute("POST /players/unblock", operate, "Let a player draw again", (*Desk).Unblock),
		newRoute("POST /players/erase", operate, "Erase a player: their awards stay under an alias, and their limits start again from zero", (*Desk).Erase, "wrong_state"),
	}
}
