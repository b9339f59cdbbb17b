using System;
using System.IO;

namespace Ghostrun.Tests
{
    internal static class Support
    {
        /// <summary>The porter watches the goal, beyond a wall with a door in it and a gap above.</summary>
        public static Level Gatehouse(string rules = "'takedown_radius': 1, 'bodies': 'anywhere'") => Parse(@"{
            'bounds': [0, 0, 20, 10], 'player': {'start': [1, 1]}, 'goal': {'at': [19, 5]},
            'walls': [{'rect': [8, 2, 9, 6]}], 'doors': [{'id': 'pörte', 'area': {'rect': [8, 0, 9, 2]}}],
            'guards': [{'id': '門番', 'at': [14, 5], 'fov': 70, 'range': 8}], 'rules': {" + rules + "}}");

        public static Level Parse(string json) => Level.FromJson(json.Replace('\'', '"'));

        public static string Read(string path) => File.ReadAllText(Path.Combine(Program.Checkout, path));

        public static double Distance(Point a, Point b) => Math.Sqrt(Math.Pow(a.X - b.X, 2) + Math.Pow(a.Y - b.Y, 2));

        public static void Expect(bool holds, object detail = null)
        {
            if (!holds)
            {
                throw new InvalidOperationException($"It does not hold. {detail}");
            }
        }

        public static void Same<T>(T expected, T actual) => Expect(Equals(expected, actual), $"{actual} is not {expected}.");

        public static void Near(double expected, double actual) =>
            Expect(Math.Abs(expected - actual) < 1e-3, $"{actual} is not {expected}.");

        public static void Near(Point expected, Point actual) => Near(0, Distance(expected, actual));

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"It threw no {typeof(T).Name}.");
        }

        public static void Refuses(Status status, string words, Action action)
        {
            var error = Throws<GhostrunException>(action);
            Same(status, error.Status);
            Expect(error.Message.Contains(words), error.Message);
        }
    }
}
