package play

import (
	"bytes"
	"cmp"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/redrain/redrain/config"
	"github.com/redrain/redrain/internal/web"
)

const (
	usualColour = "#c8272d"
	// maxOrigins keeps the content security policy within the 4 KiB of headers that proxies allow by default.
	maxOrigins = 50
	// weChatScript is what wechat.js loads inside WeChat.
	weChatScript = "https://res.wx.qq.com/open/js/jweixin-1.6.0.js"
)

// firstModules are all that play.js imports, directly or not. The page names them, so that they come side by side.
var firstModules = []string{"api.js", "session.js", "campaign.js", "world.js", "progress.js"}

type pageData struct {
	Language, OtherLanguage string
	// Base is the public path, and Static where the scripts are.
	Base, Static        string
	FirstModules        []string
	Styles, ColourStyle template.CSS
	Tiles               web.Tiles
	Demo                *Demo

	// Campaign is the id that the scripts ask for. Without HasCampaign, they choose.
	Campaign               string
	HasCampaign, HasOthers bool
	// The rest is for link previews and the first paint, and only of a campaign that anyone may see.
	Name, Description, Preview, Colour string
	NeedsPosition                      bool
}

func (s *Site) page(w http.ResponseWriter, r *http.Request) {
	language, base, now := s.languages.Choose(w, r), s.options.PublicURL.Path(), s.options.Now()
	data := pageData{
		Language: language.Tag, OtherLanguage: otherLanguage(r, language), Base: base, Static: base + "/play/static/" + s.assets.version,
		FirstModules: firstModules, Styles: s.assets.styles.text, Tiles: s.options.Tiles(), Demo: s.demo.Load(), Colour: usualColour,
	}
	campaigns := slices.DeleteFunc(s.options.Campaigns(), func(c *config.Campaign) bool { return !c.AnnouncedAt(now) || !now.Before(c.End) })
	data.choose(r.URL.Query(), campaigns)
	origins := s.originsOf(campaigns)
	if chosen := s.options.Campaign(data.Campaign); chosen != nil && chosen.AnnouncedAt(now) {
		if origins = slices.Concat(origins, imageOrigins(chosen)); chosen.Admits(nil, "") {
			data.dressAs(chosen, s.options.PublicURL)
		}
	}
	images := slices.Concat([]string{"blob:"}, data.Tiles.Origins(), atMostOrigins(origins)) // QR codes are blobs, since they are fetched with a token
	if data.Demo != nil && data.Tiles.URL == "" {
		data.Tiles = web.Tiles{URL: base + "/play/demo/tiles/{z}/{x}/{y}"}
	}
	colour := newInlineStyle(":root { --colour: " + data.Colour + "; }") // config lets in only #rrggbb
	data.ColourStyle = colour.text

	var body bytes.Buffer
	if err := s.pages[language].Execute(&body, data); err != nil {
		s.fail(w, err)
		return
	}
	web.Protect(w.Header(), images...)
	web.Allow(w.Header(), "style-src", s.assets.styles.source+" "+colour.source)
	if strings.Contains(strings.ToLower(r.UserAgent()), "micromessenger") {
		web.Allow(w.Header(), "script-src", weChatScript)
	}
	send(w, "text/html; charset=utf-8", body.Bytes())
}

// otherLanguage leaves out a poster's code, which the page has kept.
func otherLanguage(r *http.Request, language *web.Language) string {
	query := url.Values{"lang": {map[string]string{"en": "zh-Hans", "zh-Hans": "en"}[language.Tag]}}
	if named, ok := r.URL.Query()["campaign"]; ok {
		query["campaign"] = named[:1]
	}
	return "?" + query.Encode()
}

// choose spares the scripts a round trip where the campaign is beyond doubt.
func (d *pageData) choose(query url.Values, shown []*config.Campaign) {
	current := slices.DeleteFunc(slices.Clone(shown), func(c *config.Campaign) bool { return c.Test })
	switch {
	case query.Has("campaign"):
		d.Campaign, d.HasCampaign = query.Get("campaign"), true
	case d.Demo != nil:
		d.Campaign, d.HasCampaign = d.Demo.Campaign, true
	case len(current) == 1 && current[0].Admits(nil, ""):
		d.Campaign, d.HasCampaign = current[0].ID, true
	}
	d.HasOthers = slices.ContainsFunc(current, func(c *config.Campaign) bool { return c.ID != d.Campaign })
}

func (d *pageData) dressAs(c *config.Campaign, public web.PublicURL) {
	d.Name, d.Description, d.Colour = c.Name, c.Page.Description, cmp.Or(c.Page.Colour, usualColour)
	if d.Preview = cmp.Or(c.Page.Picture, c.Page.Logo); strings.HasPrefix(d.Preview, "/v1/") {
		d.Preview = public.Link(d.Preview)
	}
	d.NeedsPosition = slices.ContainsFunc(c.Tasks, func(task config.Task) bool { return task.Claim.NeedsPosition() && c.Admits(&task, "") })
}

// knownOrigins are those of some campaigns' pictures.
type knownOrigins struct {
	campaigns []*config.Campaign
	origins   []string
}

// originsOf lists the hosts of all campaigns' pictures, since the wallet shows those of
// every campaign. It parses their links only when the campaigns change. The answer is shared.
func (s *Site) originsOf(campaigns []*config.Campaign) []string {
	known := s.origins.Load()
	if known == nil || !slices.Equal(known.campaigns, campaigns) {
		known = &knownOrigins{campaigns, imageOrigins(campaigns...)}
		s.origins.Store(known)
	}
	return known.origins
}

// imageOrigins gives only the scheme for a host that a policy cannot name, such as
// bücher.example, and for a campaign with an audience, whose partners are not public.
func imageOrigins(campaigns ...*config.Campaign) (origins []string) {
	for _, campaign := range campaigns {
		isPublic := len(campaign.Audience) == 0 && !slices.ContainsFunc(campaign.Tasks, func(task config.Task) bool { return len(task.Audience) > 0 })
		add := func(link string) {
			if origin, ok := web.OriginOf(link); ok && isPublic {
				origins = append(origins, origin)
			} else if address, err := url.Parse(link); err == nil && address.IsAbs() {
				origins = append(origins, address.Scheme+":") // config lets in only http and https
			}
		}
		add(campaign.Page.Logo)
		add(campaign.Page.Picture)
		for _, merchant := range campaign.Merchants {
			add(merchant.Logo)
		}
		for _, prize := range campaign.Prizes {
			add(prize.Image)
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

func atMostOrigins(origins []string) []string {
	if origins = slices.Compact(slices.Sorted(slices.Values(origins))); len(origins) > maxOrigins {
		return []string{"https:"}
	}
	return origins
}
