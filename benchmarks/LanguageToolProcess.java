import com.sun.management.OperatingSystemMXBean;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;
import org.languagetool.JLanguageTool;
import org.languagetool.Languages;
import org.languagetool.rules.ITSIssueType;

/** Runs LanguageTool without its sentence cache or style rules, using checker_process.py's protocol. */
public class LanguageToolProcess {
    public static void main(String[] arguments) throws Exception {
        var tool = new JLanguageTool(Languages.getLanguageForShortCode("en-GB"));
        for (var rule : tool.getAllActiveRules()) {
            if (rule.getLocQualityIssueType() == ITSIssueType.Style) {
                tool.disableRule(rule.getId());
            }
        }
        var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (var paths = new Scanner(System.in, StandardCharsets.UTF_8); paths.hasNextLine(); ) {
            var lines = Files.readAllLines(Path.of(paths.nextLine()));
            var rows = new StringBuilder();
            long start = system.getProcessCpuTime();
            for (int lineIndex = 0; lineIndex < lines.size(); lineIndex++) {
                String line = lines.get(lineIndex);
                for (var match : tool.check(line)) {
                    int from = match.getFromPos(), to = Math.min(match.getToPos(), line.length());
                    var replacements = match.getSuggestedReplacements();
                    rows.append(lineIndex + "\t" + line.codePointCount(0, from) + "\t")
                        .append(line.codePointCount(0, to) + "\t")
                        .append(replacements.isEmpty() ? line.substring(from, to) : replacements.get(0))
                        .append("\n");
                }
            }
            out.println(rows.append((system.getProcessCpuTime() - start) / 1e9));
        }
    }
}
