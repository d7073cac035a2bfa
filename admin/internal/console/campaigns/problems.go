package campaigns

import (
	"regexp"
	"strings"

	"github.com/redrain/redrain/admin/internal/console/page"
)

// wordProblem says the commonest problems of a file in a form's terms, and in the reader's language.
func wordProblem(v *page.Visit, message string) string {
	for _, wording := range problemWordings {
		if found := wording.pattern.FindStringSubmatchIndex(message); found != nil {
			return string(wording.pattern.ExpandString(nil, strings.ReplaceAll(v.Lookup(wording.text), "{", "${"), message, found))
		}
	}
	return v.Sentence(message)
}

type problemWording struct {
	pattern *regexp.Regexp
	text    string
}

// reword takes each * of a message's beginning for {1}, {2} and so on.
func reword(beginning, text string) problemWording {
	return problemWording{regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(beginning), `\*`, "([^;]+)")), text}
}

var problemWordings = []problemWording{
	reword("is missing; add it, such as prizes", "Add at least one prize."),
	reword("is missing; add it, such as tasks", "Add at least one task."),
	reword("is missing; add it, such as drops", "Add at least one prize."),
	reword("is missing", "This is needed."),
	reword("* is not an id", "Use 1 to 64 letters, digits, _ and -, without spaces."),
	reword("the id * is already used", "The ID {1} is taken. Choose another."),
	reword("is not after the start", "This must be after the start."),
	reword("is not after the campaign's start", "This must be after the start."),
	reword("* is not a time zone", "Choose a time zone from the list, such as Asia/Shanghai."),
	reword("* is not a time;", "Write a date and a time, such as 2027-02-01 09:30."),
	reword("* is not a round", "{1} is not a round. Write two times, such as 11:00-12:30."),
	reword("* overlaps *;", "{1} overlaps {2}."),
	reword("* does not fit; write a whole number from * to *,", "Write a whole number from {2} to {3}."),
	reword("* does not fit; write a duration", "Write a length of time, such as 10s, 5m, 2h or 7d."),
	reword("* does not fit; write * as a bare number from * to *,", "Write a number from {3} to {4}."),
	reword("0 would let nobody win", "Write 1 or more, or leave it empty for no limit."),
	reword("* is not a rate", "Write a count for each second, minute or hour, such as 2/s, 30/m or 100/h."),
	reword("* is not a probability", "Write a percentage from 0 to 100."),
	reword("* is not a link", "Write an address that begins with https://."),
	reword("takes keys and values; write {", "Write one key: value on each line, or a JSON object."),
	reword("the chances add up to", "The chances add up to more than 100%."),
	reword("the task already drops", "This prize is already in the task."),
	reword("the task already has a fallback", "A task can have only one consolation prize."),
	reword("the task is never open", "No round of the campaign falls between the task's start and its end."),
	reword("is less than min; write at least *", "Write at least {1}."),
	reword("would let a winner get nothing; write at least *", "Write at least {1}."),
	reword("is less than WeChat Pay transfers; write at least *", "WeChat Pay transfers no less than {1}."),
	reword("* cannot pay * wins of at least *; raise it to *, or lower the stock to *", "Too little for {2} wins of at least {3}. Raise the budget to {4} in all, or lower the stock to {5}."),
	reword("* cannot be spent in * wins of at most *; lower it to *, or raise the stock to *", "Too much for {2} wins of at most {3}. Lower the budget to {4} in all, or raise the stock to {5}."),
	reword("there is no set *;", "The set {1} has not been uploaded. Choose another, or upload it under Places."),
	reword("there is no district *;", "The district {1} is not known. Untick it, or upload its boundary under Places."),
	reword("there is no prize *;", "The prize {1} is not in this draft. Choose another."),
	reword("there is no merchant *;", "The merchant {1} is not in this draft. Choose another."),
	reword("the task has pools per district", "No place of this set lies in a district. Upload boundaries under Places, or untick “Each district”."),
	reword("* of the * points of * lie outside the districts that have pools", "{1} of the {2} places lie outside the districts that have stock and are left out. To give theirs stock, edit the campaign and tick that in the review."),
	reword("every point in district * lies in a smaller", "Every place in district {1} lies in a smaller ticked district too, so nobody wins its own stock."),
	reword("* of the * points of * lie outside", "{1} of the {2} places lie outside the task's districts and are left out."),
	reword("* of the * points of * lie in no district", "{1} of the {2} places lie in no district and are left out."),
	reword("the set * has no point in district *,", "The set has no place in district {2}, so nothing can be won there."),
	reword("* has stock but a chance of 0", "{1} has stock but no chance, so nobody wins it."),
	reword("* expires at *, before", "{1} expires at {2}, before the task ends."),
	reword("on * up to * can be won through WeChat Pay, over the merchant's daily quota of *, with * from other campaigns;", "On {1} up to {2} can be won through WeChat Pay, {4} of it in other campaigns. That is over the merchant's daily quota of {3}, so some winners may wait for a later day."),
	reword("on * up to * can be won through WeChat Pay, over the merchant's daily quota of *;", "On {1} up to {2} can be won through WeChat Pay. That is over the merchant's daily quota of {3}, so some winners may wait for a later day. Lower a budget, or slow the pace."),
	reword("on * one player can win up to * through WeChat Pay, over one user's daily quota of *, with * from other campaigns;", "On {1} one player can win up to {2} through WeChat Pay, {4} of it in other campaigns. That is over one user's daily quota of {3}. Limit a player's wins for each day."),
	reword("on * one player can win up to * through WeChat Pay, over one user's daily quota of *;", "On {1} one player can win up to {2} through WeChat Pay. That is over one user's daily quota of {3}. Limit a player's wins for each day."),
	reword("* can be more than the server's limit of * for one transfer", "{1} can be more than the limit of {2} for one WeChat Pay transfer. Such a win cannot be collected."),
	reword("* can be more than the * that WeChat Pay transfers by default", "{1} can be more than the {2} that WeChat Pay transfers by default. Lower its maximum, or have the limit raised."),
	reword("the task reaches outside", "The task's dates reach outside the campaign. It is open only inside it."),
	reword("the campaign ended on *,", "The campaign ended on {1}, so no player will see it."),
	reword("task *, prize *: stock * is below the * already", "Task {1}, prize {2}: {4} have been won already, so the stock cannot be {3}."),
	reword("task *, prize *: budget * is below the * already", "Task {1}, prize {2}: {4} has been spent already, so the budget cannot be {3}."),
	reword("task *, prize *: the remaining stock", "Task {1}, prize {2}: the stock that remains cannot pay out exactly the budget that remains. Change both together."),
	reword("task *: it has issued prizes", "Task {1} has given out prizes, so its rounds and its separate stock must stay. Add a new task instead."),
	reword("campaign * has no earlier revision", "There is no earlier version. To stop the campaign, pause it."),
	reword("* has published revision *, which", "{1} has published version {2} meanwhile, so nothing was published. Check it below."),
	reword("stock or budget must", "Write how much to add."),
	reword("too large to simulate", "That is too large to simulate. Try fewer players."),
}
