package routines

import (
	"strings"

	"github.com/jobscript/jobscript/interp/java/dates"
	"github.com/jobscript/jobscript/interp/java/lang"
)

// otherLocales are the codes to which Talend gives month names that we lack.
const otherLocales = "ad af ak al am ar as at au ax az ba bd bf bg bh bi bj bm bn bo br bs bt by ca ce ch cl cm cn co cr cs " +
	"cu cy cz da dj dk do dz ec ee eg eh el eo et eu fa ff fi fo fy gd ge gh gl gr gt gv ha he hi hk hn hr hu hy ia id ig ii " +
	"il in iq ir is ja jo jp jv ka ke kg kh kk kl kn ko kp kr ks ku kw kz la lb lg lk ln lo lr lt lu lv ly ma md me mg mi mk " +
	"ml mm mn mo ms mt mx mz na nb nd ne ng ni nn no np nz om or os pa pe pk pl pr ps py qa qu rm rn ro rs ru rw sa sd se sg " +
	"si sj sk sl sn so sq sr ss su sv sw ta te tg th ti tj tm tn to tr tt tw tz ua ug uk ur uy uz ve vn wo xh xk ye yi yo za " +
	"zh zm zu zw"

// languageOf returns the language that Talend takes a two-letter code for. An unknown code means English.
func languageOf(code string) string {
	for _, codes := range [...]string{
		"fr bl cd cf cg ci ga gf gn gp ht km mc mf mq mr nc pf pm re sy td wf yt",
		"de li", "es ea gq ic", "it sm va", "nl aw be bq cw sx", "pt ao cv gw st tl",
	} {
		if strings.Contains(codes, code) {
			return codes[:2]
		}
	}
	return "en"
}

// localized gives a pattern the locale that Talend picks for a code, which may be a country's or a language's.
func localized(p *dates.Pattern, code string) *dates.Pattern {
	if code = strings.ToLower(code); len(code) != 2 || strings.Contains(code, " ") || code == "en" {
		return p
	}
	if strings.Contains(otherLocales, code) && p.HasWords() {
		lang.Throw(lang.UnsupportedOperation, "dates for the locale %q are not supported; use en, fr, de, es, it, pt or nl", code)
	}
	locale, err := dates.LocaleOf(languageOf(code), strings.ToUpper(code))
	if err != nil {
		lang.Throw(lang.UnsupportedOperation, "%v", err)
	}
	return p.In(locale)
}
