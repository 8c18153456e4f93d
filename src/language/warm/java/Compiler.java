package leastcase.warm;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** Runs `javac` on the arguments of each request. Its own arguments are the two pipes. */
public final class Compiler {
    private Compiler() {}

    public static void main(String[] arguments) throws IOException {
        DataInputStream requests = new DataInputStream(new FileInputStream(arguments[0]));
        OutputStream replies = new FileOutputStream(arguments[1]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        while (true) {
            Server.reply(replies, compiler.run(null, null, null, Server.nextRequest(requests)));
        }
    }
}
