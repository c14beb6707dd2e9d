package dates_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/jobscript/jobscript/interp/java/dates"
)

// quiz collects questions for testdata/Oracle.java, with our answers.
type quiz struct {
	*rand.Rand
	questions, answers []string
}

func (q *quiz) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[q.IntN(len(all))]
}

func (q *quiz) ask(answer string, question ...string) {
	q.questions, q.answers = append(q.questions, strings.Join(question, "\t")), append(q.answers, answer)
}

func (q *quiz) instant() int64 {
	const year = 31556952000
	switch q.IntN(8) {
	case 0:
		return -2100*year + q.Int64N(1700*year) // Julian, and before Christ
	case 1:
		return -380*year + q.Int64N(300*year)
	case 2:
		return []int64{1616893200000, 1635642000000, 1615705200000, 1636264800000}[q.IntN(4)] + (q.Int64N(120)-60)*30*dates.Minute
	}
	return 5*year + q.Int64N(48*year)
}

func (q *quiz) pattern() string {
	if q.IntN(2) == 0 {
		return q.pick("M/d/yyyy|d.M.y H:m:s.S|yyyy-MM-dd|dd/MM/yyyy HH:mm:ss|yyyyMMddHHmmssSSS|M/d/yy h:mm a|EEE MMM dd HH:mm:ss zzz yyyy|HH:mm:ss|" +
			"yyyy-MM-dd'T'HH:mm:ss.SSSXXX|YYYY-ww-u|dd-MMM-yy|yyyyDDD|YYYY-MM-dd|EEEE d MMMM yyyy")
	}
	var pattern string
	for range 1 + q.IntN(5) {
		pattern += q.pick("y|yy|yyyy|YYYY|M|MM|MMM|MMMM|LLL|d|dd|D|E|EEEE|u|F|w|W|a|H|HH|k|K|hh|mm|s|SSS|z|zzzz|Z|X|XX|XXX") + q.pick(" |-|/|:|, |'t'")
	}
	return pattern
}

func (q *quiz) damage(text string) string {
	runes := []rune(text)
	at := q.IntN(len(runes))
	return string(runes[:at]) + q.pick("|0|1|3|9|-| |x") + string(runes[at+q.IntN(2):])
}

func (q *quiz) addCase(t *testing.T) {
	id := q.pick("UTC|Europe/Paris|America/New_York|Asia/Kolkata|Australia/Sydney|GMT-3:30")
	tag, source := q.pick("en-US|en-US|en-GB|fr-FR|de-DE|es-ES|it-IT|pt-BR|nl-NL"), q.pattern()
	if strings.Contains(source, "z") {
		tag = "en-US" // zones have only English names
	}
	locale, err := dates.LocaleOf(tag[:2], tag[3:])
	if err != nil {
		t.Fatal(err)
	}
	p, millis := dates.MustCompile(source).In(locale), q.instant()
	text := p.Format(millis, zone(id))
	q.ask(text, "format", id, tag, source, fmt.Sprint(millis))
	if q.IntN(2) == 0 && !strings.Contains(source, "z") {
		text = q.damage(text)
	}
	mode, answer := q.pick("lenient|strict"), "fails"
	if parsed, ok := p.Parse(text, zone(id), mode == "strict"); ok {
		answer = fmt.Sprint(parsed.Millis, " ", text[parsed.Length:])
	}
	q.ask(answer, mode, id, tag, source, text)

	c, question := dates.NewCalendar(millis, zone(id)), []string{"calendar", id, tag, fmt.Sprint(millis)}
	c.Weeks = locale.Weeks
	for range 1 + q.IntN(3) {
		verb, field, value := q.pick("set|add"), dates.Month+dates.Field(q.IntN(int(dates.ZoneOffset-dates.Month))), q.Int32N(40)-5
		if verb == "set" {
			c.Set(field, value)
		} else {
			c.Add(field, value)
		}
		question = append(question, verb, fmt.Sprint(int(field)), fmt.Sprint(value))
	}
	q.ask(fmt.Sprint(c.Millis()), question...)
}

func TestAgainstJava(t *testing.T) {
	if _, err := exec.LookPath("java"); err != nil && os.Getenv("CI") == "" {
		t.Skip("java is not installed")
	}
	q := quiz{Rand: rand.New(rand.NewPCG(1, 2))}
	for range 5000 {
		q.addCase(t)
	}
	java := exec.CommandContext(t.Context(), "java", "-XX:TieredStopAtLevel=1", "testdata/Oracle.java")
	java.Stdin, java.Stderr = strings.NewReader(strings.Join(q.questions, "\n")), os.Stderr
	out, err := java.Output()
	wanted := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if err != nil || len(wanted) != len(q.answers) {
		t.Fatalf("java gave %d of %d answers: %v", len(wanted), len(q.answers), err)
	}
	for i, want := range wanted {
		if q.answers[i] != want {
			t.Errorf("%q: got %q, Java gives %q", q.questions[i], q.answers[i], want)
		}
	}
}
