// The test runner. Its one argument is the root of the repository.
using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Ghostrun.Tests
{
    /// <summary>Runs every public method of the test classes. A test framework would not run on both Mono and .NET.</summary>
    internal static class Program
    {
        public static string Checkout { get; private set; }

        private static int Main(string[] arguments)
        {
            Checkout = arguments[0];
            // Many locales write a half as 0,5, which must not reach the JSON.
            CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = "," } };
            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            var passed = tests.Count(Passes);
            Console.WriteLine($"{passed} of {tests.Length} C# tests passed");
            return passed == tests.Length && passed > 0 ? 0 : 1;
        }

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                return true;
            }
            catch (TargetInvocationException error)
            {
                Console.Error.WriteLine($"{test.Name}: {error.InnerException}");
                return false;
            }
        }
    }
}
