import java.io.*;
import java.nio.charset.StandardCharsets;
import java.text.*;
import java.util.*;

/** Answers one tab-separated question on each line with what the JDK gives. */
public class Oracle {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8));
        for (String line; (line = in.readLine()) != null; ) {
            out.print(answer(line.split("\t", -1)) + "\n");
        }
        out.flush();
    }

    static String answer(String[] question) {
        TimeZone zone = TimeZone.getTimeZone(question[1]);
        Locale locale = Locale.forLanguageTag(question[2]);
        if (question[0].equals("calendar")) {
            Calendar calendar = new GregorianCalendar(zone, locale);
            calendar.setTimeInMillis(Long.parseLong(question[3]));
            for (int i = 4; i < question.length; i += 3) {
                int field = Integer.parseInt(question[i + 1]), value = Integer.parseInt(question[i + 2]);
                if (question[i].equals("set")) {
                    calendar.set(field, value);
                } else {
                    calendar.add(field, value);
                }
            }
            return String.valueOf(calendar.getTimeInMillis());
        }
        SimpleDateFormat format = new SimpleDateFormat(question[3], locale);
        format.setTimeZone(zone);
        if (question[0].equals("format")) {
            return format.format(new Date(Long.parseLong(question[4])));
        }
        format.setLenient(question[0].equals("lenient"));
        ParsePosition position = new ParsePosition(0);
        Date date = format.parse(question[4], position);
        return date == null ? "fails" : date.getTime() + " " + question[4].substring(position.getIndex());
    }
}
