import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.math.*;
import java.net.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.security.*;
import java.text.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.regex.*;

/** Runs each method of the class Cases, which the test appends, and ends each output with a record separator. */
public class Harness {
    public static void main(String[] args) throws Exception {
        System.setOut(new PrintStream(new FileOutputStream(FileDescriptor.out), false, "UTF-8"));
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            try {
                Cases.class.getDeclaredMethod("case" + i).invoke(null);
            } catch (InvocationTargetException e) {
                System.out.print("throws " + e.getCause());
            }
            System.out.print('\036');
        }
        System.out.flush();
    }
}
