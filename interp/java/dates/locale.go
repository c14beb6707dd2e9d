package dates

import (
	"fmt"
	"strings"
	"sync"
)

// Locale holds the words and week rules of a language and country.
type Locale struct {
	Months, ShortMonths     []string // from January
	LoneShortMonths         []string // as written without a day beside them
	Weekdays, ShortWeekdays []string // from Sunday
	DayHalves, Eras         []string
	Weeks                   WeekRules
}

// words lists months, short months, weekdays, short weekdays, halves of the day, eras and, if they differ, lone months.
func words(language string) []string {
	switch language {
	case "en", "":
		return []string{
			"January,February,March,April,May,June,July,August,September,October,November,December",
			"Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec",
			"Sunday,Monday,Tuesday,Wednesday,Thursday,Friday,Saturday", "Sun,Mon,Tue,Wed,Thu,Fri,Sat", "AM,PM", "BC,AD",
		}
	case "fr":
		return []string{
			"janvier,février,mars,avril,mai,juin,juillet,août,septembre,octobre,novembre,décembre",
			"janv.,févr.,mars,avr.,mai,juin,juil.,août,sept.,oct.,nov.,déc.",
			"dimanche,lundi,mardi,mercredi,jeudi,vendredi,samedi", "dim.,lun.,mar.,mer.,jeu.,ven.,sam.",
			"AM,PM", "av. J.-C.,ap. J.-C.",
		}
	case "de":
		return []string{
			"Januar,Februar,März,April,Mai,Juni,Juli,August,September,Oktober,November,Dezember",
			"Jan.,Feb.,März,Apr.,Mai,Juni,Juli,Aug.,Sept.,Okt.,Nov.,Dez.",
			"Sonntag,Montag,Dienstag,Mittwoch,Donnerstag,Freitag,Samstag", "So.,Mo.,Di.,Mi.,Do.,Fr.,Sa.",
			"AM,PM", "v. Chr.,n. Chr.", "Jan,Feb,Mär,Apr,Mai,Jun,Jul,Aug,Sep,Okt,Nov,Dez",
		}
	case "es":
		return []string{
			"enero,febrero,marzo,abril,mayo,junio,julio,agosto,septiembre,octubre,noviembre,diciembre",
			"ene,feb,mar,abr,may,jun,jul,ago,sept,oct,nov,dic",
			"domingo,lunes,martes,miércoles,jueves,viernes,sábado", "dom,lun,mar,mié,jue,vie,sáb",
			"a.\u00a0m.,p.\u00a0m.", "a. C.,d. C.",
		}
	case "it":
		return []string{
			"gennaio,febbraio,marzo,aprile,maggio,giugno,luglio,agosto,settembre,ottobre,novembre,dicembre",
			"gen,feb,mar,apr,mag,giu,lug,ago,set,ott,nov,dic",
			"domenica,lunedì,martedì,mercoledì,giovedì,venerdì,sabato", "dom,lun,mar,mer,gio,ven,sab", "AM,PM", "a.C.,d.C.",
		}
	case "pt":
		return []string{
			"janeiro,fevereiro,março,abril,maio,junho,julho,agosto,setembro,outubro,novembro,dezembro",
			"jan.,fev.,mar.,abr.,mai.,jun.,jul.,ago.,set.,out.,nov.,dez.",
			"domingo,segunda-feira,terça-feira,quarta-feira,quinta-feira,sexta-feira,sábado",
			"dom.,seg.,ter.,qua.,qui.,sex.,sáb.", "AM,PM", "a.C.,d.C.",
		}
	case "nl":
		return []string{
			"januari,februari,maart,april,mei,juni,juli,augustus,september,oktober,november,december",
			"jan.,feb.,mrt.,apr.,mei,jun.,jul.,aug.,sep.,okt.,nov.,dec.",
			"zondag,maandag,dinsdag,woensdag,donderdag,vrijdag,zaterdag", "zo,ma,di,wo,do,vr,za", "a.m.,p.m.", "v.Chr.,n.Chr.",
		}
	}
	return nil
}

// WeekRulesOf returns the rules of a country, given by its two-letter code.
func WeekRulesOf(country string) WeekRules {
	const (
		startOnSunday   = "AG AS AU BD BR BS BT BW BZ CA CN CO DM DO ET GT GU HK HN ID IL IN JM JP KE KH KR LA MH MM MO MT MX MZ NI NP PA PE PH PK PR PT PY SA SG SV TH TT TW UM US VE VI WS YE ZA ZW"
		startOnSaturday = "AE AF BH DJ DZ EG IQ IR JO KW LY OM QA SD SY"
		needFourDays    = "AD AN AT AX BE BG CH CZ DE DK EE ES FI FJ FO FR GB GF GG GI GP GR HU IE IM IS IT JE LI LT LU MC MQ NL NO PL PT RE RU SE SJ SK SM VA"
	)
	rules := WeekRules{FirstDay: 2, MinDays: 1}
	switch {
	case strings.Contains(startOnSunday, country):
		rules.FirstDay = 1
	case strings.Contains(startOnSaturday, country):
		rules.FirstDay = 7
	}
	if country != "" && strings.Contains(needFourDays, country) {
		rules.MinDays = 4
	}
	return rules
}

// US returns the default locale.
var US = sync.OnceValue(func() *Locale { return newLocale(words("en"), "US") })

var locales boundedCache[[2]string, *Locale]

// LocaleOf returns the locale of a lower-case language code and an upper-case country code, which may be empty.
func LocaleOf(language, country string) (*Locale, error) {
	if l, found := locales.get([2]string{language, country}); found {
		return l, nil
	}
	lists := words(language)
	if lists == nil {
		return nil, fmt.Errorf("dates in the language %q are not supported; use en, fr, de, es, it, pt or nl", language)
	}
	l := newLocale(lists, country)
	l.regionalize(language + "_" + country)
	locales.put([2]string{strings.Clone(language), strings.Clone(country)}, l, maxTables)
	return l, nil
}

// regionalize applies the differences of the larger countries from their language.
func (l *Locale) regionalize(tag string) {
	list := func(words string) []string { return strings.Split(words, ",") }
	switch tag {
	case "en_AU":
		l.ShortMonths[5], l.ShortMonths[6] = "June", "July"
		fallthrough
	case "en_GB":
		l.ShortMonths[8] = "Sept"
		fallthrough
	case "en_IN":
		l.DayHalves = list("am,pm")
	case "en_CA":
		copy(l.ShortMonths, list("Jan.,Feb.,Mar.,Apr.,May,Jun.,Jul.,Aug.,Sep.,Oct.,Nov.,Dec."))
		l.ShortWeekdays, l.DayHalves = list("Sun.,Mon.,Tue.,Wed.,Thu.,Fri.,Sat."), list("a.m.,p.m.")
	case "fr_CA":
		l.ShortMonths[6], l.DayHalves = "juill.", list("a.m.,p.m.")
	case "de_AT":
		l.Months[0], l.ShortMonths[0], l.LoneShortMonths[0], l.ShortMonths[8] = "Jänner", "Jän.", "Jän", "Sep."
	case "es_MX":
		copy(l.ShortMonths, list("ene.,feb.,mar.,abr.,may.,jun.,jul.,ago.,sep.,oct.,nov.,dic."))
	case "pt_PT":
		l.ShortWeekdays, l.DayHalves = list("domingo,segunda,terça,quarta,quinta,sexta,sábado"), list("da manhã,da tarde")
	}
}

func newLocale(lists []string, country string) *Locale {
	list := func(i int) []string { return strings.Split(lists[i], ",") }
	l := &Locale{
		Months: list(0), ShortMonths: list(1), Weekdays: list(2), ShortWeekdays: list(3), DayHalves: list(4), Eras: list(5),
		Weeks: WeekRulesOf(country),
	}
	if l.LoneShortMonths = l.ShortMonths; len(lists) > 6 {
		l.LoneShortMonths = list(6)
	}
	return l
}
