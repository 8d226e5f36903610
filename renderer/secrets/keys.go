package secrets

import "bytes"

// issuedKey is a credential that its issuer marks with a prefix.
type issuedKey struct {
	prefix string
	kind   string
	body   class
	least  int // the shortest body
}

var issuedKeys = []issuedKey{
	{"sk-", "API key", urlBase64, 20},
	{"sk-ant-", "Anthropic key", urlBase64, 12},
	{"sk-proj-", "OpenAI key", urlBase64, 12},
	{"csk-", "Cerebras key", alnum, 32},
	{"gsk_", "Groq key", alnum, 20},
	{"xai-", "xAI key", alnum, 20},
	{"pplx-", "Perplexity key", alnum, 32},
	{"tvly-", "Tavily key", urlBase64, 24},
	{"nvapi-", "NVIDIA key", urlBase64, 32},
	{"lsv2_", "LangSmith key", word, 32},
	{"hf_", "Hugging Face token", alnum, 30},
	{"r8_", "Replicate token", alnum, 32},
	{"ghp_", "GitHub token", alnum, 20},
	{"gho_", "GitHub token", alnum, 20},
	{"ghu_", "GitHub token", alnum, 20},
	{"ghs_", "GitHub token", alnum, 20},
	{"ghr_", "GitHub token", alnum, 20},
	{"github_pat_", "GitHub token", word, 20},
	{"glpat-", "GitLab token", urlBase64 | dot, 20},
	{"glrt-", "GitLab token", urlBase64 | dot, 20},
	{"AKIA", "AWS access key", upper | digit, 16},
	{"ASIA", "AWS access key", upper | digit, 16},
	{"AIza", "Google key", urlBase64, 30},
	{"ya29.", "Google token", urlBase64 | dot, 20},
	{"GOCSPX-", "Google client secret", urlBase64, 20},
	{"xoxb-", "Slack token", urlBase64, 10},
	{"xoxp-", "Slack token", urlBase64, 10},
	{"xoxa-", "Slack token", urlBase64, 10},
	{"xoxc-", "Slack token", urlBase64, 10},
	{"xoxe-", "Slack token", urlBase64, 10},
	{"xoxr-", "Slack token", urlBase64, 10},
	{"xoxs-", "Slack token", urlBase64, 10},
	{"xapp-", "Slack token", urlBase64, 20},
	{"hooks.slack.com/services/", "Slack webhook", alnum | plusSlash, 30},
	{"discord.com/api/webhooks/", "Discord webhook", urlBase64 | plusSlash, 40},
	{"sk_live_", "Stripe key", alnum, 16},
	{"sk_test_", "Stripe key", alnum, 16},
	{"rk_live_", "Stripe key", alnum, 16},
	{"rk_test_", "Stripe key", alnum, 16},
	{"whsec_", "webhook secret", stdBase64, 24},
	{"SG.", "SendGrid key", urlBase64 | dot, 60},
	{"npm_", "npm token", alnum, 30},
	{"pypi-Ag", "PyPI token", urlBase64, 30},
	{"dckr_pat_", "Docker token", urlBase64, 20},
	{"dop_v1_", "DigitalOcean token", alnum, 32},
	{"shpat_", "Shopify token", alnum, 32},
	{"sbp_", "Supabase token", alnum, 32},
	{"sb_secret_", "Supabase key", urlBase64, 20},
	{"lin_api_", "Linear key", alnum, 32},
	{"ntn_", "Notion token", alnum, 32},
	{"hvs.", "Vault token", urlBase64, 24},
	{"ATATT", "Atlassian token", urlBase64 | padding, 40},
	{"tskey-", "Tailscale key", urlBase64, 24},
	{"AGE-SECRET-KEY-", "age key", alnum, 40},
}

func (k issuedKey) match(text []byte, at int) (match, bool) {
	if !startsWord(text, at) && !k.distinct() {
		return match{}, false
	}
	start := at + len(k.prefix)
	end := skipBack(text, skip(text, start, k.body), dot)
	m := match{at, end, k.kind, k.prefix}
	if end-start < k.least {
		return m, false
	}
	body := text[start:end]
	if k.body == upper|digit && end < len(text) && (len(body) != k.least || is(text, end, lower)) {
		return m, false // an AWS key has one length; anything else is base64 or a word
	}
	return m, !isMasked(body) && !isPhrase(body)
}

// distinct reports whether the prefix marks a key even when a word runs into
// it. Others turn up by chance, in "task-" or in base64.
func (k issuedKey) distinct() bool {
	return len(k.prefix) > 5 || k.kind == "GitHub token" || k.kind == "Slack token"
}

// isPhrase reports whether body is short lower-case words and numbers joined
// by punctuation, such as a branch name, and so no key.
func isPhrase(body []byte) bool {
	const longestWord, longestNumber = 15, 4
	for i := 0; i < len(body); i++ {
		end := skip(body, i, alnum)
		part := body[i:end]
		if len(part) > longestNumber && (len(part) > longestWord || !only(part, lower)) {
			return false
		}
		i = end
	}
	return has(body, hyphen|underscore|dot)
}

// isMasked reports whether body ends in the x's that documentation puts for a key.
func isMasked(body []byte) bool {
	return len(bytes.Trim(body[len(body)/2:], "xX*-_")) == 0
}

// webToken matches a JSON Web Token: three or five base64 parts, of which the
// first is a JSON object.
func webToken(text []byte, at int) (match, bool) {
	const leastHeader, leastRest = 12, 12
	if !startsWord(text, at) {
		return match{}, false
	}
	header := skip(text, at, urlBase64)
	if header-at < leastHeader || !is(text, header, dot) {
		return match{end: header}, false
	}
	end := skipBack(text, skip(text, header, urlBase64|dot), dot)
	signed := end > header && bytes.IndexByte(text[header+1:end], '.') >= 0
	return match{at, end, "JSON Web Token", "eyJ"}, end-header > leastRest && (signed || hasPrefix(text[header:], ".eyJ"))
}
